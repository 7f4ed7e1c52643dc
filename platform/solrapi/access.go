package solrapi

import (
	"crypto/x509"
	"fmt"
	"strings"

	"helioscope/platform/pki"
	"helioscope/platform/textfile"
)

// Access is the login and the trusted certificates for a Solr. The zero Access is for one that needs neither.
type Access struct {
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
	// Authority has the certificates to trust, in PEM. Without any, the system's are trusted.
	Authority string `json:"authority,omitempty"`
}

// ReadAccess reads a password and an authority from files, each of which may be "".
func ReadAccess(username, passwordFile, authorityFile string) (access Access, err error) {
	if passwordFile != "" {
		password, err := textfile.Read(passwordFile)
		if err != nil {
			return access, fmt.Errorf("read the password: %w; name a file that holds only the password", err)
		}
		access.Username, access.Password = username, strings.Trim(password, "\r\n")
	}
	if authorityFile != "" {
		access.Authority, err = textfile.Read(authorityFile)
		if err != nil {
			return access, fmt.Errorf("read the authority: %w; name a PEM file", err)
		}
		if !x509.NewCertPool().AppendCertsFromPEM([]byte(access.Authority)) {
			return access, fmt.Errorf("%s has no certificate; give a PEM file", authorityFile)
		}
	}
	return access, nil
}

// Client is New with this access.
func (a Access) Client(nodes ...string) *Client {
	c := New(nodes...)
	c.Username, c.Password = a.Username, a.Password
	if a.Authority != "" {
		c.Transport.TLSClientConfig = pki.Trusting(a.Authority)
	}
	return c
}
