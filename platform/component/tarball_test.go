package component

import (
	"archive/tar"
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func tarballWith(name string) []byte {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644})
	_, _ = archive.Close(), compressed.Close()
	return packed.Bytes()
}

func TestATarballIsJudgedByItsContent(t *testing.T) {
	const lib = "/server/solr-webapp/webapp/WEB-INF/lib/"
	good := tarballWith("solr-9.8.1" + lib + "solr-core-9.8.1.jar")
	for content, want := range map[string]string{
		string(good): "9.8.1 <nil>",
		string(tarballWith("build" + lib + "solr-core-10.1.0-SNAPSHOT.jar")): "10.1.0-SNAPSHOT <nil>",
		string(tarballWith("./solr" + lib + "solr-core-9.8.1.jar")):          "9.8.1 <nil>",
		string(tarballWith("solr" + lib + "solr-core-8.11.2.jar")):           "it has Solr 8.11.2",
		string(tarballWith("solr-9.8.1-src/build.gradle")):                   "no server/solr-webapp",
		string(good[:len(good)-6]):                                           "cut short",
		"<html>Not found</html>":                                             "not gzipped",
		"":                                                                   "not gzipped",
	} {
		path := t.TempDir() + "/solr.tgz"
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		version, _, err := InspectSolr(path)
		if !strings.Contains(fmt.Sprintln(version, err), want) {
			t.Errorf("got %q, %v, want %s", version, err, want)
		}
	}
}
