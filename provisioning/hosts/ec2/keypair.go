package ec2

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/crypto/ssh"

	"helioscope/platform/disk"
)

// sshFile is in a folder whose name no member can have.
func (s *session) sshFile(name string) string {
	return filepath.Join(s.home.ClusterDir(s.cluster.Name), ".ssh", name)
}

func (s *session) keyPath() string { return s.sshFile("id_ed25519") }

// checkKey refuses to go on with machines that a new key would not open.
func (s *session) checkKey(found resources) error {
	if _, err := os.Stat(s.keyPath()); errors.Is(err, fs.ErrNotExist) && len(found.instances) > 0 {
		return fmt.Errorf("%s, the key to the machines of %s, is missing; restore it from a backup, or run `helio destroy %[2]s`", s.keyPath(), s.cluster.Name)
	}
	return nil
}

// ensureKey makes the private key here. EC2 gets only the public one.
func (s *session) ensureKey(ctx context.Context, registered []types.KeyPairInfo) error {
	text, err := os.ReadFile(s.keyPath())
	if errors.Is(err, fs.ErrNotExist) {
		// Before the new key is written, so that an interruption never leaves the two apart.
		if err := s.deleteKeys(ctx, registered); err != nil {
			return err
		}
		registered = nil
		text, err = s.generateKey()
	}
	if err != nil || len(registered) > 0 {
		return err
	}
	key, err := ssh.ParsePrivateKey(text)
	if err != nil {
		return fmt.Errorf("%s is damaged (%w); restore it from a backup", s.keyPath(), err)
	}
	_, err = s.api.ImportKeyPair(ctx, &ec2.ImportKeyPairInput{
		KeyName: new(s.resourceName()), PublicKeyMaterial: ssh.MarshalAuthorizedKey(key.PublicKey()),
		TagSpecifications: []types.TagSpecification{s.tagged(types.ResourceTypeKeyPair, s.resourceName())},
	})
	return failed("register the key pair", unless(err, "InvalidKeyPair.Duplicate"))
}

func (s *session) generateKey() ([]byte, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(key, s.resourceName())
	if err != nil {
		return nil, err
	}
	text := pem.EncodeToMemory(block)
	return text, disk.Write(s.keyPath(), text, 0o600)
}

func (s *session) deleteKeys(ctx context.Context, keys []types.KeyPairInfo) error {
	for _, key := range keys {
		if _, err := s.api.DeleteKeyPair(ctx, &ec2.DeleteKeyPairInput{KeyName: key.KeyName}); err != nil {
			return failed("delete the key pair", err)
		}
	}
	return nil
}
