package configset

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	const plain = `<schema><field name="id"/></schema>`
	const grown = `<!-- Solr managed schema - automatically generated --><schema><field name="id"/><field name="price"/></schema>`
	files := func(pairs ...string) Files {
		all := Files{}
		for i := 0; i < len(pairs); i += 2 {
			all[pairs[i]] = []byte(pairs[i+1])
		}
		return all
	}
	const managed = "managed-schema.xml"
	const losesPrice = "[change managed-schema.xml] [] [price]"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00"
	latin1 := `<?xml version="1.0" encoding="ISO-8859-1"?><!-- caf` + "\xe9 -->" + strings.Replace(plain, "/>", " default='\xe9'/>", 1)
	for name, c := range map[string]struct {
		live, wanted Files
		want         string
	}{
		"what the APIs wrote stays": {files("configoverlay.json", "1", "_schema_analysis_x.json", "1", "old.txt", ""),
			files("new.txt", ""), "[add new.txt remove old.txt] [_schema_analysis_x.json configoverlay.json] []"},
		"the user's overlay wins": {files("configoverlay.json", "1"), files("configoverlay.json", "2"),
			"[change configoverlay.json] [] []"},
		"no schema keeps the live one": {files(managed, grown), files(), "[] [managed-schema.xml] []"},
		"added fields would be lost":   {files(managed, grown), files(managed, plain), losesPrice},
		"a byte order mark is read":    {files(managed, grown), files(managed, "\ufeff"+plain), losesPrice},
		"UTF-16 is read":               {files(managed, grown), files(managed, utf16), losesPrice},
		"Latin-1 is read":              {files(managed, grown), files(managed, latin1), losesPrice},
		"the user's own fields may go": {files(managed, plain), files(managed, "<schema/>"), "[change managed-schema.xml] [] []"},
		"a converted schema is the same": {files(managed, grown, "schema.xml.bak", plain), files("schema.xml", plain),
			"[] [managed-schema.xml schema.xml.bak] []"},
		"a new schema.xml is not hidden": {files(managed, grown, "schema.xml.bak", ""), files("schema.xml", plain),
			"[remove managed-schema.xml add schema.xml remove schema.xml.bak] [] [price]"},
	} {
		next := merge(c.live, c.wanted)
		got := fmt.Sprint(changes(c.live, next.Files), next.kept, next.lost)
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), "no solrconfig.xml") {
		t.Errorf("got %v", err)
	}
	if err := os.CopyFS(dir, Files{"conf/solrconfig.xml": nil, "conf/lang/en.txt": nil, "conf/.git/config": nil}.FS()); err != nil {
		t.Fatal(err)
	}
	files, err := Read(dir)
	if err != nil || fmt.Sprint(changes(nil, files)) != "[add lang/en.txt add solrconfig.xml]" {
		t.Errorf("got %v, %v", files, err)
	}
	if err := os.Truncate(dir+"/conf/lang/en.txt", maxBytes); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(dir); err == nil || !strings.Contains(err.Error(), "more than 64 MiB") {
		t.Errorf("got %v", err)
	}
}
