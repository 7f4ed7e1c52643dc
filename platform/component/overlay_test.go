package component

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"helioscope/platform/progress"
)

func TestAnOverlayLeavesItsBaseAlone(t *testing.T) {
	cache, base, jars := Cache{Dir: t.TempDir()}, OwnSolr("", "abc"), t.TempDir()
	stock := &fstest.MapFile{Data: []byte("stock")}
	if os.CopyFS(cache.Locate(base).Root, fstest.MapFS{"bin/solr": stock, "lib/a-1.jar": stock, "lib/b.jar": stock, completeMarker: {}}) != nil ||
		os.WriteFile(jars+"/digest", []byte("mended"), 0o600) != nil {
		t.Fatal("could not write the base")
	}
	part := Overlaid(base, []Edit{{Add: "lib/a-2.jar", Remove: "lib/a-1.jar", From: jars + "/digest"}, {Add: "lib/b.jar", From: jars + "/digest"}})
	if err := cache.Install(t.Context(), part, progress.New(io.Discard)); err != nil {
		t.Fatal(err)
	}
	for root, want := range map[string]string{cache.Locate(base).Root: "a-1.jar stock b.jar stock ", cache.Locate(part).Root: "a-2.jar mended b.jar mended "} {
		paths, _ := filepath.Glob(root + "/lib/*")
		got := ""
		for _, path := range paths {
			content, _ := os.ReadFile(path)
			got += filepath.Base(path) + " " + string(content) + " "
		}
		if got != want {
			t.Errorf("%s has %q, want %q", root, got, want)
		}
	}
	if base.String() >= part.String() {
		t.Errorf("%s would be installed before %s", part, base)
	}
}
