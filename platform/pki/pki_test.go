package pki

import (
	"crypto/x509"
	"testing"
	"time"
)

func TestACertificateIsKeptUntilItsNamesItsAuthorityOrItsAgeSayOtherwise(t *testing.T) {
	now, names := time.Now(), []string{"meta.example.com", "::1", "10.0.0.5"}
	authority, _ := NewAuthority("ours", now)
	other, _ := NewAuthority("ours", now)
	first, err := authority.Certify(Pair{}, "gateway", names, now)
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(authority.Certificate))
	parsed, _ := first.Parse()
	for name, valid := range map[string]bool{"meta.example.com": true, "::1": true, "10.0.0.5": true, "example.com": false} {
		if _, err := parsed.Leaf.Verify(x509.VerifyOptions{DNSName: name, Roots: roots}); (err == nil) != valid {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, test := range map[string]struct {
		by    Pair
		names []string
		after time.Duration
		kept  bool
	}{
		"a year on":             {authority, []string{names[2], names[1], names[0], names[0]}, 365 * day, true},
		"near its end":          {authority, names, 700 * day, false},
		"an address less":       {authority, names[:2], 0, false},
		"a name more":           {authority, append([]string{"new"}, names...), 0, false},
		"under a new authority": {other, names, 0, false},
	} {
		got, err := test.by.Certify(first, "gateway", test.names, now.Add(test.after))
		if err != nil || (got == first) != test.kept {
			t.Errorf("%s: kept is %t, %v", name, got == first, err)
		}
	}
}
