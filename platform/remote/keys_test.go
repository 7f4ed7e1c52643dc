package remote

import (
	"crypto/rand"
	"encoding/pem"
	"net"
	"os"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

func startAgent(t *testing.T, keys ...key) {
	ring := agent.NewKeyring()
	for _, k := range keys {
		check(t, ring.Add(agent.AddedKey{PrivateKey: k.private}))
	}
	// A socket's path may have 107 bytes, which t.TempDir would exceed.
	dir, err := os.MkdirTemp("", "helio-agent-")
	check(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", dir+"/socket")
	check(t, err)
	t.Cleanup(func() { listener.Close(); os.RemoveAll(dir) })
	t.Setenv("SSH_AUTH_SOCK", dir+"/socket")
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { _ = agent.ServeAgent(ring, conn) }()
		}
	}()
}

func certify(t *testing.T, authority, k key, kind uint32, principal string) *ssh.Certificate {
	certificate := &ssh.Certificate{
		Key: k.PublicKey(), CertType: kind, ValidPrincipals: []string{principal}, ValidBefore: ssh.CertTimeInfinity,
	}
	check(t, certificate.SignCert(rand.Reader, authority))
	return certificate
}

func TestARefusalSaysWhatWasOffered(t *testing.T) {
	newUser(t, "")
	login := newServer(t, newKey(t).PublicKey()).login()
	offered := "Offered: " + inSSHFolder("id_ed25519")
	refused(t, hostAt(t, login).Connect(t.Context()), ErrLogin, "h1", "refused user admin", offered, "identity_file")
	login.IdentityFile = inSSHFolder("absent")
	refused(t, hostAt(t, login).Connect(t.Context()), ErrLogin, "no key to offer", "absent cannot be read")
	login.IdentityFile = write(t, "prose", "not a key")
	refused(t, hostAt(t, login).Connect(t.Context()), ErrLogin, "prose is not a private key")
}

func TestALockedKeyWorksOnceTheAgentHasIt(t *testing.T) {
	user := newUser(t, "IdentitiesOnly yes")
	login := newServer(t, user.PublicKey()).login()
	block, err := ssh.MarshalPrivateKeyWithPassphrase(user.private, "", []byte("hush"))
	check(t, err)
	file := write(t, "id_ed25519", string(pem.EncodeToMemory(block)))
	refused(t, hostAt(t, login).Connect(t.Context()), ErrLogin, "has a passphrase", "ssh-add "+file)
	startAgent(t, user)
	check(t, hostAt(t, login).Connect(t.Context()))
}

func TestTheAgentsKeysComeAfterNamedOnesAndCanBeRuledOut(t *testing.T) {
	newUser(t, "")
	right := newKey(t)
	login := newServer(t, right.PublicKey()).login()
	startAgent(t, right)
	check(t, hostAt(t, login).Connect(t.Context()))
	for _, config := range []string{"IdentitiesOnly yes", "IdentityAgent none"} {
		write(t, "config", config)
		refused(t, hostAt(t, login).Connect(t.Context()), ErrLogin)
	}

	write(t, "config", "")
	crowd := []key{}
	for range 13 { // This server hangs up after twelve.
		crowd = append(crowd, newKey(t))
	}
	startAgent(t, append(crowd, right)...)
	refused(t, hostAt(t, login).Connect(t.Context()), ErrLogin, "too many keys")
	login.IdentityFile = write(t, "right.pub", string(ssh.MarshalAuthorizedKey(right.PublicKey())))
	check(t, hostAt(t, login).Connect(t.Context()))
}

func TestACertificateIsOfferedWithItsKey(t *testing.T) {
	user := newUser(t, "")
	certificate := certify(t, newKey(t), user, ssh.UserCert, "admin")
	login := newServer(t, certificate).login()
	file := write(t, "signed", string(ssh.MarshalAuthorizedKey(certificate)))
	refused(t, hostAt(t, login).Connect(t.Context()), ErrLogin)
	write(t, "config", "CertificateFile ~/.ssh/signed")
	check(t, hostAt(t, login).Connect(t.Context()))
	write(t, "config", "")
	check(t, os.Rename(file, inSSHFolder("id_ed25519-cert.pub")))
	check(t, hostAt(t, login).Connect(t.Context()))
}
