package patch

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"helioscope/platform/cluster"
)

func TestPlace(t *testing.T) {
	distribution := fstest.MapFS{"server/lib/ext/log4j-core-2.21.0.jar": {}}
	for _, name := range []string{
		"solr-solrj-9.10.1.jar", "solr-solrj-zookeeper-9.10.1.jar", "asm-9.3.jar", "native-1.0-linux.jar", "native-1.0-osx.jar",
	} {
		distribution[webappLib+"/"+name] = &fstest.MapFile{}
	}
	patched := cluster.Jar{Path: webappLib + "/asm-9.4.jar", Replaces: webappLib + "/asm-9.3.jar"}
	present := installed(distribution, []cluster.Patch{{Jars: []cluster.Jar{patched}}})
	for name, want := range map[string]string{
		"solr-solrj-9.10.2-fix.jar": "replace LIB/solr-solrj-9.10.1.jar with solr-solrj-9.10.2-fix.jar",
		"asm.jar":                   "replace LIB/asm-9.4.jar with asm.jar",
		"log4j-core-2.25.0.jar":     "replace server/lib/ext/log4j-core-2.21.0.jar with log4j-core-2.25.0.jar",
		"native-1.0-osx.jar":        "replace LIB/native-1.0-osx.jar with native-1.0-osx.jar",
		"native-2.0.jar":            "native-2.0.jar could replace any of LIB/native-1.0-linux.jar, LIB/native-1.0-osx.jar",
		"solr-plugin-1.jar":         "add LIB/solr-plugin-1.jar",
	} {
		jar, err := place(File{Name: name}, present)
		got := describe(jar)
		if err != nil {
			got = err.Error()
		}
		got = strings.ReplaceAll(got, webappLib, "LIB")
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReadRefusesWhatIsNoWholeJar(t *testing.T) {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	if _, err := archive.Create("A.class"); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	whole := &fstest.MapFile{Data: jar.Bytes()}
	files := fstest.MapFS{"a-1.jar": whole, "a-2.jar": whole, "a$b.jar": whole, "cut.jar": {Data: whole.Data[:40]}, "dir.jar/x": {}}
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	for names, want := range map[string]string{
		"a-1.jar": "<nil>", "a-1.jar a-2.jar": "two of the jars are a", "a$b.jar": "cannot name a jar",
		"cut.jar": "is damaged", "dir.jar": "is not a file", "gone.jar": "no such file",
	} {
		if _, err := Read(strings.Fields(names)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", names, err, want)
		}
	}
}
