package remote

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"
	xknownhosts "golang.org/x/crypto/ssh/knownhosts"

	"helioscope/platform/textfile"
)

// knownHosts checks one host's key against the known_hosts files.
type knownHosts struct {
	*route
	db *knownhosts.HostKeyDB
	// originals maps each cleaned copy of a known_hosts file to the user's file, which is the one to name in errors.
	originals map[string]string
	// accepted is the key of the first exchange, which every later exchange on the connection must repeat.
	accepted []byte
}

func readKnownHosts(r *route) (*knownHosts, error) {
	k := &knownHosts{route: r, originals: map[string]string{}}
	var files []string
	for _, file := range r.knownHostsFiles {
		text, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("read known_hosts: %w", err)
		}
		cleaned := blankBadLines(text)
		if !bytes.Equal(cleaned, text) {
			// The library reads only files.
			dir, err := os.MkdirTemp("", "helio-known-hosts-")
			if err != nil {
				return nil, err
			}
			defer os.RemoveAll(dir)
			copied := filepath.Join(dir, "known_hosts")
			if err := os.WriteFile(copied, cleaned, 0o600); err != nil {
				return nil, err
			}
			k.originals[copied], file = file, copied
		}
		files = append(files, file)
	}
	var err error
	k.db, err = knownhosts.NewDB(files...)
	if err != nil {
		message := err.Error()
		for copied, original := range k.originals {
			message = strings.ReplaceAll(message, copied, original)
		}
		return nil, fmt.Errorf("%s. Mend or remove that line", printable(message))
	}
	return k, nil
}

// blankBadLines empties the lines that cannot be parsed. ssh skips them, but the library would refuse the whole file.
func blankBadLines(text []byte) []byte {
	var kept []byte
	for line := range bytes.Lines([]byte(textfile.Decode(text))) {
		// A comment after the key may have any number of words.
		fields := bytes.Fields(line)
		if len(fields) > 0 && fields[0][0] != '#' {
			if _, _, _, _, _, err := ssh.ParseKnownHosts(bytes.Join(fields[:min(len(fields), 4)], []byte(" "))); err != nil {
				line = []byte("\n")
			}
		}
		kept = append(kept, line...)
	}
	return kept
}

// algorithms asks first for the kinds of key that are on record, so that another kind does not look like a change.
func (k *knownHosts) algorithms() []string {
	wanted := k.db.HostKeyAlgorithms(k.knownAs)
	for _, other := range append([]string{ssh.KeyAlgoED25519}, ssh.SupportedAlgorithms().HostKeys...) {
		if !strings.Contains(other, "-cert-") && !slices.Contains(wanted, other) {
			wanted = append(wanted, other)
		}
	}
	return wanted
}

func (k *knownHosts) check(_ string, _ net.Addr, key ssh.PublicKey) error {
	if bytes.Equal(k.accepted, key.Marshal()) {
		return nil
	}
	if k.accepted != nil {
		return hostErrorf(ErrHostKey, "its key changed during the connection")
	}
	err := k.verify(key)
	if err == nil {
		k.accepted = key.Marshal()
	}
	return err
}

func (k *knownHosts) verify(key ssh.PublicKey) error {
	lookUp := func(key ssh.PublicKey) error { return k.db.HostKeyCallback()(k.knownAs, &net.TCPAddr{}, key) }
	err := lookUp(key)
	// As with ssh, a key that is on record needs no certificate.
	certificate, ok := key.(*ssh.Certificate)
	if ok && err != nil && lookUp(certificate.Key) == nil {
		return nil
	}
	shown := key.Type() + " " + ssh.FingerprintSHA256(key)
	var (
		mismatch *xknownhosts.KeyError
		revoked  *xknownhosts.RevokedError
	)
	switch {
	case err == nil:
		return nil
	case errors.As(err, &revoked):
		known := revoked.Revoked
		return hostErrorf(ErrHostKey, "its key %s is revoked at %s:%d. Give the host a new key", shown, k.file(known), known.Line)
	case !errors.As(err, &mismatch):
		return hostErrorf(ErrHostKey, "its certificate is refused (%s). Have it signed again", printable(err.Error()))
	}
	recorded := k.withoutAuthorities(mismatch.Want)
	if len(recorded) > 0 {
		sameType := slices.IndexFunc(recorded, func(known xknownhosts.KnownKey) bool { return known.Key.Type() == key.Type() })
		known := recorded[max(sameType, 0)]
		forget := shellescape.QuoteCommand([]string{"ssh-keygen", "-f", k.file(known), "-R", knownhosts.Normalize(k.knownAs)})
		const changed = "its key has changed: it shows %s, and %s:%d has %s. Someone may be in between. If the host was rebuilt, run `%s`"
		return hostErrorf(ErrHostKey, changed, shown, k.file(known), known.Line, ssh.FingerprintSHA256(known.Key), forget)
	}
	if !k.acceptNewKey {
		const unknown = "its key %s is not known. If that is the host's fingerprint, trust it with `echo %s >> %s`, " +
			"or set `StrictHostKeyChecking accept-new` in ssh_config"
		return hostErrorf(ErrHostKey, unknown, shown, shellescape.Quote(k.line(key)), shellescape.Quote(k.recordIn))
	}
	if err := k.record(key); err != nil {
		return hostErrorf(ErrHostKey, "its new key cannot be recorded: %v", err)
	}
	return nil
}

// withoutAuthorities leaves the host's own keys. The library lists @cert-authority lines among them.
func (k *knownHosts) withoutAuthorities(all []xknownhosts.KnownKey) []xknownhosts.KnownKey {
	for _, listed := range k.db.HostKeys(k.knownAs) {
		if listed.Cert {
			all = slices.DeleteFunc(all, func(known xknownhosts.KnownKey) bool { return sameKey(known.Key, listed) })
		}
	}
	return all
}

func (k *knownHosts) file(key xknownhosts.KnownKey) string {
	return cmp.Or(k.originals[key.Filename], key.Filename)
}

func (k *knownHosts) line(key ssh.PublicKey) string { return knownhosts.Line([]string{k.knownAs}, key) }

// record appends in one write, so that parallel logins do not mix their lines.
func (k *knownHosts) record(key ssh.PublicKey) error {
	if err := os.MkdirAll(filepath.Dir(k.recordIn), 0o700); err != nil {
		return err
	}
	line := k.line(key) + "\n"
	before, _ := os.ReadFile(k.recordIn)
	if len(before) > 0 && before[len(before)-1] != '\n' {
		line = "\n" + line
	}
	file, err := os.OpenFile(k.recordIn, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line)
	return errors.Join(err, file.Close())
}
