package cluster

import (
	"fmt"
	"time"

	"helioscope/platform/pki"
)

// Authority is the name under which a cluster keeps its own certificate authority.
const Authority = "authority"

// Certificate returns the key pair of a member, or of Authority. It is the zero Pair if there is none.
func (c *Cluster) Certificate(name string) pki.Pair {
	return pki.Pair{Certificate: c.Secrets[name+"_certificate"], Key: c.Secrets[name+"_key"]}
}

func (c *Cluster) storeCertificate(name string, pair pki.Pair) {
	c.Secrets[name+"_certificate"], c.Secrets[name+"_key"] = pair.Certificate, pair.Key
}

// Certify has this cluster's authority issue a certificate for the host names of a member of holder, which may be this
// cluster itself. A certificate that the member already has is kept until it is due for renewal.
func (c *Cluster) Certify(holder *Cluster, member string, names []string) error {
	return c.certify(holder, member, names, pki.Pair.Certify)
}

// CertifyPeers issues one certificate that the servers on all the cluster's hosts share, and stores it under name.
func (c *Cluster) CertifyPeers(name string) error {
	var addresses []string
	for _, host := range c.Hosts {
		addresses = append(addresses, host.Address)
	}
	return c.certify(c, name, addresses, pki.Pair.CertifyPeers)
}

type signer func(authority, current pki.Pair, subject string, names []string, now time.Time) (pki.Pair, error)

func (c *Cluster) certify(holder *Cluster, name string, names []string, sign signer) error {
	if c.Certificate(Authority) == (pki.Pair{}) && holder == c {
		authority, err := pki.NewAuthority("Helioscope authority of "+c.Name, time.Now())
		if err != nil {
			return err
		}
		c.storeCertificate(Authority, authority)
	}
	pair, err := sign(c.Certificate(Authority), holder.Certificate(name), holder.Name+"/"+name, names, time.Now())
	if err != nil {
		return fmt.Errorf("the authority in the secrets.json of %s is damaged (%w); restore that file from a backup", c.Name, err)
	}
	holder.storeCertificate(name, pair)
	return nil
}

// SelfSign stores a self-signed certificate under name, unless the cluster has one of that name.
func (c *Cluster) SelfSign(name string) error {
	if c.Certificate(name) != (pki.Pair{}) {
		return nil
	}
	pair, err := pki.NewIdentity(c.Name+" "+name, time.Now())
	if err != nil {
		return err
	}
	c.storeCertificate(name, pair)
	return nil
}
