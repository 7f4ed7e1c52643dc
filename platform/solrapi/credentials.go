package solrapi

import (
	"crypto/tls"
	"fmt"
	"strings"
	"unicode"

	"helioscope/platform/textfile"
)

// Credentials is an Access with the other ways to log in: a bearer token, and a client certificate.
type Credentials struct {
	Access
	Token       string
	Certificate *tls.Certificate
}

// CredentialFiles names the files that hold Credentials, so that no secret is on a command line. Each may be "".
type CredentialFiles struct {
	Username, Password, Token, Authority string
	// Certificate and Key are in PEM. Without a Key, the key is in the certificate's file.
	Certificate, Key string
}

// Read reads the files. Its errors never quote what is in them.
func (f CredentialFiles) Read() (Credentials, error) {
	access, err := ReadAccess(f.Username, f.Password, f.Authority)
	if err != nil {
		return Credentials{}, err
	}
	credentials := Credentials{Access: access}
	if f.Token != "" {
		credentials.Token, err = readToken(f.Token)
		if err != nil {
			return Credentials{}, err
		}
	}
	if f.Certificate != "" {
		credentials.Certificate, err = readCertificate(f.Certificate, f.Key)
		if err != nil {
			return Credentials{}, err
		}
	}
	return credentials, nil
}

func readToken(path string) (string, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return "", fmt.Errorf("read the token: %w; name a file that holds only the token", err)
	}
	token := strings.TrimPrefix(strings.TrimSpace(text), "Bearer ")
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return "", fmt.Errorf("%s does not hold one token; give a file with only the token, on one line", path)
	}
	return token, nil
}

func readCertificate(path, keyPath string) (*tls.Certificate, error) {
	chain, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("read the client certificate: %w; name a PEM file", err)
	}
	key := chain
	if keyPath != "" {
		key, err = textfile.Read(keyPath)
		if err != nil {
			return nil, fmt.Errorf("read the client certificate's key: %w; name a PEM file", err)
		}
	}
	certificate, err := tls.X509KeyPair([]byte(chain), []byte(key))
	if err != nil {
		return nil, fmt.Errorf("use the client certificate %s: %w; give it and its unencrypted key, both in PEM", path, err)
	}
	return &certificate, nil
}
