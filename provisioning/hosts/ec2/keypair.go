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

// sshFile is the path of a file in the cluster's .ssh folder. No member can have that name, so no member's folder is there.
func (s *session) sshFile(name string) string {
	return filepath.Join(s.home.ClusterDir(s.cluster.Name), ".ssh", name)
}

func (s *session) keyPath() string { return s.sshFile("id_ed25519") }

func (s *session) lacksKey() bool {
	_, err := os.Stat(s.keyPath())
	return errors.Is(err, fs.ErrNotExist)
}

// ensureKey generates the cluster's private key if this home has none, and registers the public key if EC2 has none.
func (p *plan) ensureKey(ctx context.Context) error {
	if p.lacksKey() {
		// EC2's old key goes first, so that an interruption never leaves it with a key that does not match ours.
		if err := p.deleteKeys(ctx, p.keys); err != nil {
			return err
		}
		if err := p.generateKey(); err != nil {
			return err
		}
		p.keys = nil
	}
	encoded, err := os.ReadFile(p.keyPath())
	if err != nil {
		return err
	}
	if len(p.keys) > 0 {
		return nil
	}
	key, err := ssh.ParsePrivateKey(encoded)
	if err != nil {
		return fmt.Errorf("%s is damaged (%w); restore it from a backup", p.keyPath(), err)
	}
	name := p.resourceName()
	_, err = p.api.ImportKeyPair(ctx, &ec2.ImportKeyPairInput{
		KeyName:           &name,
		PublicKeyMaterial: ssh.MarshalAuthorizedKey(key.PublicKey()),
		TagSpecifications: []types.TagSpecification{p.tagsFor(types.ResourceTypeKeyPair, name)},
	})
	return couldNot("register the key pair", ignoreCodes(err, "InvalidKeyPair.Duplicate"))
}

func (s *session) generateKey() error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	block, err := ssh.MarshalPrivateKey(key, s.resourceName())
	if err != nil {
		return err
	}
	return disk.Write(s.keyPath(), pem.EncodeToMemory(block), 0o600)
}

func (s *session) deleteKeys(ctx context.Context, keys []types.KeyPairInfo) error {
	for _, key := range keys {
		if _, err := s.api.DeleteKeyPair(ctx, &ec2.DeleteKeyPairInput{KeyName: key.KeyName}); err != nil {
			return couldNot("delete the key pair", err)
		}
	}
	return nil
}
