package cluster

import (
	"fmt"
	"time"

	"helioscope/platform/pki"
)

// Authority is the name under which a cluster keeps its own certificate authority.
const Authority = "authority"

// Certificate is the key pair of a member, or of Authority. The zero Pair stands for none.
func (c *Cluster) Certificate(name string) pki.Pair {
	return pki.Pair{Certificate: c.Secrets[name+"_certificate"], Key: c.Secrets[name+"_key"]}
}

func (c *Cluster) keep(name string, pair pki.Pair) {
	c.Secrets[name+"_certificate"], c.Secrets[name+"_key"] = pair.Certificate, pair.Key
}

// Certify gives a member of holder, which may be this cluster, a certificate for its host names from this cluster's
// authority, or renews the one that it has when that is due.
func (c *Cluster) Certify(holder *Cluster, member string, names []string) error {
	return c.certify(holder, member, names, pki.Pair.Certify)
}

// CertifyPeers keeps, under a name, one certificate that the servers on all the cluster's hosts share.
func (c *Cluster) CertifyPeers(name string) error {
	var addresses []string
	for _, host := range c.Hosts {
		addresses = append(addresses, host.Address)
	}
	return c.certify(c, name, addresses, pki.Pair.CertifyPeers)
}

func (c *Cluster) certify(holder *Cluster, name string, names []string, sign func(pki.Pair, pki.Pair, string, []string, time.Time) (pki.Pair, error)) error {
	if c.Certificate(Authority) == (pki.Pair{}) && holder == c {
		authority, err := pki.NewAuthority("Helioscope authority of "+c.Name, time.Now())
		if err != nil {
			return err
		}
		c.keep(Authority, authority)
	}
	pair, err := sign(c.Certificate(Authority), holder.Certificate(name), holder.Name+"/"+name, names, time.Now())
	if err != nil {
		return fmt.Errorf("the authority in the secrets.json of %s is damaged (%w); restore that file from a backup", c.Name, err)
	}
	holder.keep(name, pair)
	return nil
}

// Identify gives the cluster a self-signed certificate under a name, once.
func (c *Cluster) Identify(name string) error {
	if c.Certificate(name) != (pki.Pair{}) {
		return nil
	}
	pair, err := pki.NewIdentity(c.Name+" "+name, time.Now())
	c.keep(name, pair)
	return err
}
