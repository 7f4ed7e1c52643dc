package remote

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"helioscope/platform/cluster"
)

const userConfig = `
Include conf.d/*.conf
Host solr-* !solr-old
  HostName %h.internal
  ProxyJump ops@outer,inner:2200
  IdentityFile "~/keys/my key"
  IdentitiesOnly yes
  User deploy
Host solr-2
  HostName never.used
  Port=2222
Match host *.internal user deploy
  HostKeyAlias shared
  StrictHostKeyChecking accept-new
Match tagged later
  User nobody
Host tunnelled
  ProxyCommand nc %h %p
  ProxyJump ignored
Host circle
  ProxyJump circle
Host *
  User deploy
`

// withConfig gives the test a home with an ssh_config. A login that names that file does not read the system's.
func withConfig(t testing.TB, config string) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for name, content := range map[string]string{"config": config, "conf.d/a.conf": "Host included\n User other\n"} {
		path := filepath.Join(home, ".ssh", name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatal("cannot write ", path)
		}
	}
}

func TestARouteFollowsTheLoginAndThenSSHConfig(t *testing.T) {
	fromWindows := "\ufeff" + strings.ReplaceAll(userConfig, "\n", "\r\n")
	for _, config := range []string{userConfig, fromWindows, strings.ReplaceAll(userConfig, "  ", "\t")} {
		withConfig(t, config)
		for want, login := range map[string]cluster.Login{
			"deploy@solr-1.internal:22 as shared:22 new=true via ops@outer>inner:2200 only=[my key]": {Destination: "solr-1"},
			"root@solr-2.internal:2222 as solr-2.internal:2222 new=false only=[my key]": {
				Destination: "solr-2", User: "root", Jump: "none",
			},
			"deploy@solr-old:23 as solr-old:23 new=false":                      {Destination: "solr-old", Port: 23},
			"other@included:22 as included:22 new=false":                       {Destination: "included"},
			"deploy@tunnelled:22 as tunnelled:22 new=false by nc tunnelled 22": {Destination: "tunnelled"},

			"the way through the jump host circle leads in a circle: give it `ProxyJump none` in ssh_config": {Destination: "circle"},
		} {
			login.ConfigFile = inSSHFolder("config")
			got := describe(resolve(t.Context(), hop{Login: login}, 0))
			if got != want {
				t.Errorf("%+v:\ngot  %s\nwant %s", login, got, want)
			}
		}
	}
}

func TestTheUsersOwnConfigIsReadByDefault(t *testing.T) {
	withConfig(t, userConfig)
	r, err := resolve(t.Context(), hop{Login: cluster.Login{Destination: "included"}}, 0)
	if err != nil || r.user != "other" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestMatchLines(t *testing.T) {
	o := &options{alias: "solr-1", values: map[string][]string{"hostname": {"%h.internal"}}}
	for line, want := range map[string]bool{
		"all": true, "final all": true, "canonical all": false, "!canonical": true,
		"host a,*.internal originalhost solr-?": true, "host solr-1": false, "!host solr-1": true,
		`exec "test %n = solr-1"`: true, "exec false all": false, "host": false, "!tagged x": false,
	} {
		if o.match(t.Context(), words(line)) != want {
			t.Errorf("Match %s: want %t", line, want)
		}
	}
}

func describe(r *route, err error) string {
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("%s@%s as %s new=%t", r.user, r.address(), r.knownAs, r.acceptNewKey)
	if r.jump != nil {
		text += fmt.Sprintf(" via %s>%s:%d", r.jump.Jump, r.jump.Destination, r.jump.Port)
	}
	if r.proxyCommand != "" {
		text += " by " + r.proxyCommand
	}
	if r.identitiesOnly {
		text += fmt.Sprintf(" only=[%s]", filepath.Base(strings.Join(r.keyFiles, ",")))
	}
	return text
}

func FuzzDestination(f *testing.F) {
	for _, seed := range []string{"a", "u@a:22", "[::1]:22", "::1", "-oX", "a b", "$(id)@a", "u@corp@a", "a:0", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		login, err := ParseDestination(text)
		words := login.User + login.Destination
		if err == nil && (strings.ContainsAny(words, " \t\n;&|$`'\"\\<>()*?") || words[0] == '-' || login.Destination[0] == '-') {
			t.Fatalf("%q got through as %+v", text, login)
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add(userConfig)
	f.Add("Match\nMatch !\nHost \"\nPort x\nProxyJump ,\nIdentityFile ${")
	f.Fuzz(func(t *testing.T, config string) {
		// The one would run what the fuzzer wrote, and the other read any file.
		lower := strings.ToLower(config)
		if strings.Contains(lower, "exec") || strings.Contains(lower, "include") && config != userConfig {
			return
		}
		withConfig(t, config)
		r, err := resolve(t.Context(), hop{Login: cluster.Login{Destination: "solr-1", User: "given"}}, 0)
		if err == nil && r.user != "given" {
			t.Fatalf("the user became %q", r.user)
		}
	})
}
