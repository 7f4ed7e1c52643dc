package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// keyring has the keys that a login offers, in order. offered and notes explain a refusal to the user.
type keyring struct {
	signers []ssh.Signer
	offered []string
	notes   []string
	agent   net.Conn
}

// gatherKeys puts named keys before the agent's others, since sshd hangs up after six.
func gatherKeys(ctx context.Context, r *route) *keyring {
	k := &keyring{}
	agentKeys := k.askAgent(ctx, r)
	var certificates []*ssh.Certificate
	for _, file := range r.certificateFiles {
		certificates = appendCertificate(certificates, file)
	}
	for _, file := range r.keyFiles {
		certificates = appendCertificate(certificates, file+"-cert.pub")
	}
	for _, signer := range agentKeys {
		// The agent's keys all have one Go type, so only parsing shows which are certificates.
		parsed, _ := ssh.ParsePublicKey(signer.PublicKey().Marshal())
		certificate, ok := parsed.(*ssh.Certificate)
		if ok {
			certificates = append(certificates, certificate)
		}
	}
	for _, file := range r.keyFiles {
		signer, err := readKey(file, agentKeys)
		switch {
		case err == nil:
			k.offer(signer, file, certificates)
		case !r.defaultKeys || !errors.Is(err, fs.ErrNotExist):
			k.notes = append(k.notes, printable(err.Error())+".")
		}
	}
	if !r.identitiesOnly {
		for _, signer := range agentKeys {
			k.offer(signer, "the agent's "+ssh.FingerprintSHA256(signer.PublicKey()), certificates)
		}
	}
	return k
}

func (k *keyring) askAgent(ctx context.Context, r *route) []ssh.Signer {
	if r.agent == "" {
		return nil
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", r.agent)
	var agentKeys []ssh.Signer
	if err == nil {
		k.agent = conn
		_ = conn.SetDeadline(time.Now().Add(r.timeout))
		agentKeys, err = agent.NewClient(conn).Signers()
		// The agent signs only after the jump hosts have answered, and may wait for the user to touch a security key.
		_ = conn.SetDeadline(time.Now().Add(maxJumps * r.timeout))
	}
	if err != nil {
		k.notes = append(k.notes, fmt.Sprintf("The agent at %s does not answer.", r.agent))
	}
	return agentKeys
}

func (k *keyring) close() {
	if k.agent != nil {
		k.agent.Close()
	}
}

func (k *keyring) offer(signer ssh.Signer, name string, certificates []*ssh.Certificate) {
	if signerOf(signer.PublicKey(), k.signers) != nil {
		return
	}
	for _, certificate := range certificates {
		certified, err := ssh.NewCertSigner(certificate, signer)
		if err == nil && signerOf(certificate, k.signers) == nil {
			k.signers = append(k.signers, certified)
		}
	}
	k.signers = append(k.signers, signer)
	k.offered = append(k.offered, name)
}

func (k *keyring) advice(refusal error) string {
	offered := "There was no key to offer."
	if len(k.offered) > 0 {
		offered = "Offered: " + strings.Join(k.offered, ", ") + "."
	}
	next := "Check the user, and name a key that it accepts with identity_file, or load one with ssh-add"
	if tooManyKeys(refusal) {
		next = "It hung up after too many keys: name the right one with identity_file"
	}
	return strings.Join(slices.Concat([]string{offered}, k.notes, []string{next}), " ")
}

// readKey reads a private key. If the file has a passphrase, is a public key or is for a security key, it looks in the agent.
func readKey(file string, agentKeys []ssh.Signer) (ssh.Signer, error) {
	text, readErr := os.ReadFile(file)
	signer, err := ssh.ParsePrivateKey(text)
	if err == nil {
		return signer, nil
	}
	publicKeys := []ssh.PublicKey{readPublicKey(file), readPublicKey(file + ".pub")}
	locked, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	if isLocked {
		publicKeys = slices.Insert(publicKeys, 0, locked.PublicKey)
	}
	for _, public := range publicKeys {
		signer := signerOf(public, agentKeys)
		if signer != nil {
			return signer, nil
		}
	}
	switch {
	case readErr != nil:
		return nil, fmt.Errorf("%s cannot be read: %w", file, errors.Unwrap(readErr))
	case isLocked:
		return nil, fmt.Errorf("%s has a passphrase: run `ssh-add %[1]s`", file)
	}
	return nil, fmt.Errorf("%s is not a private key that helio can use (%w): try `ssh-add %[1]s`", file, err)
}

func sameKey(a, b ssh.PublicKey) bool { return bytes.Equal(a.Marshal(), b.Marshal()) }

func signerOf(key ssh.PublicKey, among []ssh.Signer) ssh.Signer {
	for _, signer := range among {
		if key != nil && sameKey(signer.PublicKey(), key) {
			return signer
		}
	}
	return nil
}

// readPublicKey is nil for a file that holds none.
func readPublicKey(file string) ssh.PublicKey {
	text, _ := os.ReadFile(file)
	key, _, _, _, _ := ssh.ParseAuthorizedKey(text)
	return key
}

func appendCertificate(all []*ssh.Certificate, file string) []*ssh.Certificate {
	certificate, ok := readPublicKey(file).(*ssh.Certificate)
	if ok {
		return append(all, certificate)
	}
	return all
}
