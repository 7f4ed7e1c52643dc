package ec2

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io/fs"
	"os"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"helioscope/platform/cluster"
	"helioscope/platform/disk"
)

// knownHostsPath is one machine's, as EC2 gives an address to one machine after another.
func (s *session) knownHostsPath(instance string) string { return s.sshFile("known_hosts." + instance) }

// pinHostKeys files a machine's keys under its present address. The first time, they come from its console,
// which EC2 vouches for. It reports false when the order leaves them to the first login.
func (s *session) pinHostKeys(ctx context.Context, host cluster.Host) (known bool, _ error) {
	recorded, err := os.ReadFile(host.Login.KnownHostsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	keys := keysIn(recorded)
	if len(keys) == 0 && aws.ToBool(s.order.AcceptNewHostKeys) {
		return false, nil
	}
	if len(keys) == 0 {
		keys, err = s.awaitConsoleKeys(ctx, host)
		if err != nil {
			return false, err
		}
	}
	var lines []byte
	for _, key := range keys {
		lines = append(lines, knownhosts.Line([]string{host.Login.Destination}, key)+"\n"...)
	}
	return true, disk.Write(host.Login.KnownHostsFile, lines, 0o600)
}

func (s *session) awaitConsoleKeys(ctx context.Context, host cluster.Host) (keys []ssh.PublicKey, err error) {
	// Only Nitro machines give the latest output. The others give what they kept soon after the boot.
	latest := true
	err = s.await(ctx, bootPatience, func() error {
		answer, err := s.api.GetConsoleOutput(ctx, &ec2.GetConsoleOutputInput{InstanceId: &host.Instance, Latest: &latest})
		if latest && hasCode(err, "UnsupportedOperation") {
			latest = false
			return notYet{err}
		}
		if err != nil {
			return lagging(err)
		}
		output, _ := base64.StdEncoding.DecodeString(aws.ToString(answer.Output))
		keys = consoleKeys(output)
		if len(keys) == 0 {
			return notYetf("its console shows none, as cloud-init would print them; to trust the first that answers, add --accept-new-host-keys")
		}
		return nil
	})
	return keys, failed("verify the host keys of "+host.Name, err)
}

// consoleKeys reads cloud-init's last whole list. The console also shows keys that are not the host's.
func consoleKeys(output []byte) []ssh.PublicKey {
	const begin, end = "-----BEGIN SSH HOST KEY KEYS-----", "-----END SSH HOST KEY KEYS-----"
	output = output[:max(bytes.LastIndex(output, []byte(end)), 0)]
	start := bytes.LastIndex(output, []byte(begin))
	if start >= 0 {
		return keysIn(output[start:])
	}
	return nil
}

var publicKey = regexp.MustCompile(`(?:ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d+) [A-Za-z0-9+/]+=*`)

// keysIn passes over what stands around a key, such as a host's name or the console's time stamps.
func keysIn(text []byte) (keys []ssh.PublicKey) {
	for _, found := range publicKey.FindAll(text, -1) {
		key, _, _, _, err := ssh.ParseAuthorizedKey(found)
		if err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}
