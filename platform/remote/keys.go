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

// keyring is what a login offers, in order, with what is to be said if all of it is refused.
type keyring struct {
	signers []ssh.Signer
	offered []string
	notes   []string
	agent   net.Conn
}

// gatherKeys puts named keys before the agent's others, since sshd hangs up after six.
func gatherKeys(ctx context.Context, r *route) *keyring {
	k := &keyring{}
	held := k.askAgent(ctx, r)
	var certificates []*ssh.Certificate
	for _, file := range r.certificateFiles {
		certificates = appendCertificate(certificates, file)
	}
	for _, file := range r.keyFiles {
		certificates = appendCertificate(certificates, file+"-cert.pub")
	}
	for _, signer := range held {
		certificate, ok := parsed(signer.PublicKey()).(*ssh.Certificate)
		if ok {
			certificates = append(certificates, certificate)
		}
	}
	for _, file := range r.keyFiles {
		signer, err := readKey(file, held)
		switch {
		case err == nil:
			k.offer(signer, file, certificates)
		case !r.usualKeys || !errors.Is(err, fs.ErrNotExist):
			k.notes = append(k.notes, plain(err.Error())+".")
		}
	}
	if !r.onlyKeyFiles {
		for _, signer := range held {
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
	var held []ssh.Signer
	if err == nil {
		k.agent = conn
		_ = conn.SetDeadline(time.Now().Add(r.timeout))
		held, err = agent.NewClient(conn).Signers()
		// Signing may wait for a touch, and for the jump hosts before it.
		_ = conn.SetDeadline(time.Now().Add(maxJumps * r.timeout))
	}
	if err != nil {
		k.notes = append(k.notes, fmt.Sprintf("The agent at %s does not answer.", r.agent))
	}
	return held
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
	k.signers, k.offered = append(k.signers, signer), append(k.offered, name)
}

func (k *keyring) advice(refusal error) string {
	said := "There was no key to offer."
	if len(k.offered) > 0 {
		said = "Offered: " + strings.Join(k.offered, ", ") + "."
	}
	next := "Check the user, and name a key that it accepts with identity_file, or load one with ssh-add"
	if tooManyKeys(refusal) {
		next = "It hung up after too many keys: name the right one with identity_file"
	}
	return strings.Join(slices.Concat([]string{said}, k.notes, []string{next}), " ")
}

// readKey reads a private key, or finds it in the agent when the file is locked, public or for a security key.
func readKey(file string, held []ssh.Signer) (ssh.Signer, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		err = fmt.Errorf("%s cannot be read: %w", file, errors.Unwrap(err))
	} else if signer, parseErr := ssh.ParsePrivateKey(text); parseErr == nil {
		return signer, nil
	} else if locked := new(ssh.PassphraseMissingError); errors.As(parseErr, &locked) {
		signer := signerOf(locked.PublicKey, held)
		if signer != nil {
			return signer, nil
		}
		err = fmt.Errorf("%s has a passphrase: run `ssh-add %s`", file, file)
	} else {
		err = fmt.Errorf("%s is not a private key that helio can use (%w): try `ssh-add %s`", file, parseErr, file)
	}
	for _, public := range []string{file, file + ".pub"} {
		signer := signerOf(readPublicKey(public), held)
		if signer != nil {
			return signer, nil
		}
	}
	return nil, err
}

func signerOf(key ssh.PublicKey, among []ssh.Signer) ssh.Signer {
	for _, signer := range among {
		if key != nil && bytes.Equal(signer.PublicKey().Marshal(), key.Marshal()) {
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

// parsed gives an agent's key its real type.
func parsed(key ssh.PublicKey) ssh.PublicKey {
	typed, _ := ssh.ParsePublicKey(key.Marshal())
	return typed
}

func appendCertificate(all []*ssh.Certificate, file string) []*ssh.Certificate {
	certificate, ok := readPublicKey(file).(*ssh.Certificate)
	if ok {
		return append(all, certificate)
	}
	return all
}
