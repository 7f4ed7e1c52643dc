package fleet

import (
	"io/fs"
	"testing"
	"testing/fstest"
	"time"
)

func TestTheSlowQueryThresholdIsSetOnce(t *testing.T) {
	stock := fstest.MapFS{
		"solrconfig.xml": {Data: []byte("<!-- a <query> -->\n  <query>\n" +
			"<slowQueryThresholdMillis>-1</slowQueryThresholdMillis></query>\n<indexConfig>")},
		"lang/a.txt": {Data: []byte("<query>")},
	}
	files, err := instrumented(stock, 250*time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"solrconfig.xml": "<!-- a <query> -->\n  <query><slowQueryThresholdMillis>250</slowQueryThresholdMillis>\n</query>\n" +
			"<indexConfig><metrics><bool name=\"merge\">true</bool></metrics>",
		"lang/a.txt": "<query>",
	} {
		got, _ := fs.ReadFile(files, name)
		if string(got) != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
