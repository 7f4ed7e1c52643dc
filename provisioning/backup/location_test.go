package backup

import (
	"strings"
	"testing"

	"helioscope/platform/cluster"
)

var onHosts = &cluster.Cluster{Provider: cluster.OverSSH}

func TestParseLocation(t *testing.T) {
	for text, want := range map[string]string{
		"/mnt/backups/":   "location=%2Fmnt%2Fbackups&name=books",
		"s3://vault":      "location=%2F&name=books&repository=s3-vault",
		"s3://vault/a/b/": "location=%2F&name=a%2Fb%2Fbooks&repository=s3-vault",
		"":                "", "/": "", "backups": "", "/a b": "", "/a,/b": "", "/${x}": "",
		"gs://vault": "", "s3://": "", "s3://Vault": "", "s3://vault/../x": "", "s3://vault//x": "",
	} {
		location, err := ParseLocation(onHosts, text)
		if (err != nil) != (want == "") || err == nil && location.params("books").Encode() != want {
			t.Errorf("%q: got %v, %v", text, location.params("books"), err)
		}
	}
}

func TestAFolderIsWithinItsParentsOnly(t *testing.T) {
	for allowed, want := range map[string]bool{
		"/mnt/backups": true, "/mnt/": true, "*": true, "/mnt/back": false, "/mnt/backups/x": false, "": false,
	} {
		got := (Location{Path: "/mnt/backups"}).isWithin([]string{allowed})
		if got != want {
			t.Errorf("%q: got %v", allowed, got)
		}
	}
}

func FuzzParseLocation(f *testing.F) {
	f.Add("/mnt/backups")
	f.Add("s3://vault/a/b")
	f.Fuzz(func(t *testing.T, text string) {
		location, err := ParseLocation(onHosts, text)
		again, _ := ParseLocation(onHosts, location.String())
		if err == nil && (again != location || strings.ContainsAny(location.String(), " \n\"'$<&,;")) {
			t.Errorf("%q is read as %+v, and that as %+v", text, location, again)
		}
	})
}
