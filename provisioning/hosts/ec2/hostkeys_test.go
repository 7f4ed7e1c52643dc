package ec2

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

func TestConsoleKeys(t *testing.T) {
	hosts, other := testKey(1), testKey(2)
	for name, test := range map[string]struct{ console, want string }{
		"with time stamps":   {strings.ReplaceAll(consoleWith(hosts), "\n", "\n[   12.345678] cloud-init[611]: "), hosts},
		"among other keys":   {other + "\n" + consoleWith(hosts) + other, hosts},
		"after an older one": {consoleWith(other) + consoleWith(hosts), hosts},
		"not whole yet":      {strings.Split(consoleWith(hosts), "-----END")[0], ""},
		"without its start":  {other + "\n-----END SSH HOST KEY KEYS-----", ""},
		"with a cut key":     {consoleWith(hosts[:40]), ""},
	} {
		var found []byte
		for _, key := range consoleKeys([]byte(test.console)) {
			found = append(found, ssh.MarshalAuthorizedKey(key)...)
		}
		equal(t, name, strings.TrimSpace(string(found)), test.want)
	}
}

func FuzzConsoleKeys(f *testing.F) {
	f.Add([]byte(testKey(2) + consoleWith(testKey(1))))
	f.Fuzz(func(t *testing.T, before []byte) {
		keys := consoleKeys(append(bytes.Clone(before), consoleWith(testKey(1))...))
		if len(keys) != 1 || string(ssh.MarshalAuthorizedKey(keys[0])) != testKey(1)+"\n" {
			t.Fatalf("what came before the list changed it to %v", keys)
		}
	})
}
