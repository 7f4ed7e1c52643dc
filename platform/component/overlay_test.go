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
	files := fstest.MapFS{"bin/solr": stock, "lib/a-1.jar": stock, "lib/b.jar": stock, completeMarker: {}}
	if os.CopyFS(cache.Locate(base).Root, files) != nil || os.WriteFile(jars+"/digest", []byte("mended"), 0o600) != nil {
		t.Fatal("could not write the base")
	}
	component := Overlaid(base, []Edit{
		{Add: "lib/a-2.jar", Remove: "lib/a-1.jar", From: jars + "/digest"},
		{Add: "lib/b.jar", From: jars + "/digest"},
	})
	if err := cache.Install(t.Context(), component, progress.New(io.Discard)); err != nil {
		t.Fatal(err)
	}
	for root, want := range map[string]string{
		cache.Locate(base).Root:      "a-1.jar stock b.jar stock ",
		cache.Locate(component).Root: "a-2.jar mended b.jar mended ",
	} {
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
	if base.String() >= component.String() {
		t.Errorf("%s would be installed before %s", component, base)
	}
}
