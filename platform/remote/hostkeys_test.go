package remote

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	xknownhosts "golang.org/x/crypto/ssh/knownhosts"
)

func TestAnUnknownKeyIsRefusedUnlessNewOnesAreAccepted(t *testing.T) {
	h, s := newHost(t, "")
	const unfinished = "# no line end"
	file := write(t, "known_hosts", unfinished)
	refused(t, h.Connect(t.Context()), ErrHostKey, "h1", ssh.FingerprintSHA256(s.hostKey.PublicKey()), ">> "+file)

	for config, byLogin := range map[string]bool{"": true, "StrictHostKeyChecking accept-new": false} {
		write(t, "config", config)
		write(t, "known_hosts", unfinished)
		login := s.login()
		login.AcceptNewKey = byLogin
		check(t, hostAt(t, login).Connect(t.Context()))
		got, _ := os.ReadFile(file)
		if string(got) != unfinished+"\n"+s.knownAs(s.hostKey.PublicKey()) {
			t.Errorf("known_hosts became %q", got)
		}
	}
}

func TestAChangedOrRevokedKeyIsAlwaysRefused(t *testing.T) {
	_, s := newHost(t, "StrictHostKeyChecking no")
	login := s.login()
	login.AcceptNewKey = true
	file := write(t, "known_hosts", "a damaged line\n"+s.knownAs(newKey(t).PublicKey()))
	refused(t, hostAt(t, login).Connect(t.Context()), ErrHostKey, "h1", "has changed", file+":2", "ssh-keygen -f "+file)
	write(t, "known_hosts", "@revoked "+s.knownAs(s.hostKey.PublicKey()))
	refused(t, hostAt(t, login).Connect(t.Context()), ErrHostKey, "is revoked at "+file+":1")
}

func TestKnownHostsIsReadAsSSHReadsIt(t *testing.T) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	second, err := ssh.NewSignerFromKey(private)
	check(t, err)
	authority := newKey(t)
	_, s := newHost(t, "", func(s *server) {
		certified, err := ssh.NewCertSigner(certify(t, authority, s.hostKey, ssh.HostCert, "127.0.0.1"), s.hostKey)
		check(t, err)
		s.config.AddHostKey(second)
		s.config.AddHostKey(certified)
	})
	line := s.knownAs(s.hostKey.PublicKey())
	name, public, _ := strings.Cut(line, " ")
	for kind, content := range map[string]string{
		"hashed":                   xknownhosts.HashHostname(name) + " " + public,
		"a less liked type":        s.knownAs(second.PublicKey()),
		"an old key and a new":     s.knownAs(newKey(t).PublicKey()) + line,
		"an authority":             "@cert-authority " + s.knownAs(authority.PublicKey()),
		"another authority":        "@cert-authority " + s.knownAs(newKey(t).PublicKey()) + line,
		"BOM, CRLF and tabs":       "\ufeff" + strings.NewReplacer("\n", "\r\n", " ", "\t").Replace(line),
		"a comment":                strings.TrimSpace(line) + " added by the night shift\n",
		"damaged keys":             "cut ssh-ed25519 AAAAC3Nza\nold 1024 35 1234\nalone\n" + line,
		"a damaged name or marker": "|1|cut " + public + "@other name " + public + "[open " + public + line,
	} {
		write(t, "known_hosts", content)
		if err := hostAt(t, s.login()).Connect(t.Context()); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
	write(t, "known_hosts", "@cert-authority "+s.knownAs(newKey(t).PublicKey())+s.knownAs(newKey(t).PublicKey()))
	refused(t, hostAt(t, s.login()).Connect(t.Context()), ErrHostKey, "certificate is refused")
}

func TestAnAuthorityOnRecordDoesNotMakeAPlainKeyAChangedOne(t *testing.T) {
	h, s := newHost(t, "")
	write(t, "known_hosts", "@cert-authority "+s.knownAs(newKey(t).PublicKey()))
	refused(t, h.Connect(t.Context()), ErrHostKey, "is not known")
}

func TestOtherFilesAndNamesOfKnownHosts(t *testing.T) {
	_, s := newHost(t, "")
	write(t, "known_hosts", "")
	write(t, "elsewhere", "shared "+string(ssh.MarshalAuthorizedKey(s.hostKey.PublicKey())))
	for _, keyword := range []string{"UserKnownHostsFile", "GlobalKnownHostsFile"} {
		write(t, "config", "HostKeyAlias shared\n"+keyword+" ~/absent %d/.ssh/elsewhere")
		check(t, hostAt(t, s.login()).Connect(t.Context()))
	}
}
