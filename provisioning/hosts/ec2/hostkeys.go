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

// pinHostKeys writes a machine's known_hosts file for its present address. The first time, the keys come from its console,
// which EC2 vouches for. It returns false if the spec says to trust the key that the first login is offered.
func (s *session) pinHostKeys(ctx context.Context, host cluster.Host) (pinned bool, _ error) {
	recorded, err := os.ReadFile(host.Login.KnownHostsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	keys := keysIn(recorded)
	if len(keys) == 0 {
		if aws.ToBool(s.spec.AcceptNewHostKeys) {
			return false, nil
		}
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

func (s *session) awaitConsoleKeys(ctx context.Context, host cluster.Host) (keys []ssh.PublicKey, _ error) {
	// Only Nitro machines give the latest output. The others give what they kept soon after the boot.
	latest := true
	err := await(ctx, bootTimeout, func() error {
		answer, err := s.api.GetConsoleOutput(ctx, &ec2.GetConsoleOutputInput{InstanceId: &host.Instance, Latest: &latest})
		if latest && hasCode(err, "UnsupportedOperation") {
			latest = false
			return retryable{err}
		}
		if err != nil {
			return retryIfNotFound(err)
		}
		output, _ := base64.StdEncoding.DecodeString(aws.ToString(answer.Output))
		keys = consoleKeys(output)
		if len(keys) == 0 {
			return retryablef("its console shows none, as cloud-init would print them; " +
				"to trust the first that answers, add --accept-new-host-keys")
		}
		return nil
	})
	return keys, couldNot("verify the host keys of "+host.Name, err)
}

// consoleKeys reads cloud-init's last whole list of host keys. The console also shows keys that are not the host's.
func consoleKeys(output []byte) []ssh.PublicKey {
	end := bytes.LastIndex(output, []byte("-----END SSH HOST KEY KEYS-----"))
	begin := bytes.LastIndex(output[:max(end, 0)], []byte("-----BEGIN SSH HOST KEY KEYS-----"))
	if begin < 0 {
		return nil
	}
	return keysIn(output[begin:end])
}

var publicKey = regexp.MustCompile(`(?:ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d+) [A-Za-z0-9+/]+=*`)

// keysIn finds the public keys in a text, whatever stands around them, such as a host's name or the console's time stamps.
func keysIn(text []byte) (keys []ssh.PublicKey) {
	for _, found := range publicKey.FindAll(text, -1) {
		key, _, _, _, err := ssh.ParseAuthorizedKey(found)
		if err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}
