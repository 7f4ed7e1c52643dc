package logstash

import (
	"strings"
	"testing"
)

func TestSiteFiltersGoUnderTheCondition(t *testing.T) {
	const tricky = `if [a#b] =~ /}\/"/ { mutate { add_field => { "a" => "\"}" 'b' => '#}' } } }`
	site, options := bare(t)
	options.SiteDir = folderWith(t, map[string]string{
		"filters/2.conf":     "filter { second { } } # }\nfilter { third { } # ends without a line break\n}",
		"filters/1.conf":     "\ufeff# it's {\nfilter {" + tricky + "}",
		"filters/3.conf.off": "filter { ignored { } }",
		"filters/.#1.conf":   "ignored",
	})
	deliver := content(t, describe(t, site, options), "pipelines/deliver.conf")
	rest := deliver
	const condition = "if [@metadata][helio][identity] {"
	for _, want := range []string{"open_part.rb", condition, tricky, "second", "third", "\n  }\n", "finish_event.rb"} {
		var found bool
		_, rest, found = strings.Cut(rest, want)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, deliver)
		}
	}
	sections, err := splitSections(deliver)
	if err != nil || len(sections) != 3 || strings.Contains(deliver, "ignored") {
		t.Errorf("%v in:\n%s", err, deliver)
	}
}

func TestOnlyRealChangesToTheSiteNeedARestart(t *testing.T) {
	for _, c := range []struct {
		file, text string
		restarts   bool
	}{
		{"filters/a.conf", "", false},
		{"filters/a.conf", "filter { }", false},
		{"inputs/a.conf", "# input { stdin { } }", false},
		{"filters/a.conf", "filter { mutate { } }", true},
		{"inputs/a.conf", "input { tcp { port => 1 } }", true},
	} {
		site, options := bare(t)
		absent := describe(t, site, options).Fingerprint()
		writeFiles(t, options.SiteDir, map[string]string{c.file: c.text})
		if (describe(t, site, options).Fingerprint() != absent) != c.restarts {
			t.Errorf("%s with %q: want a restart: %v", c.file, c.text, c.restarts)
		}
	}
}

func TestSiteFaultsNameTheLine(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"filters/a.conf", "\nfilter {\n mutate {\n}", "a.conf:2: this section is never closed"},
		{"filters/a.conf", "filter { a { b => \"c } }", "a.conf:1: this section is never closed"},
		{"filters/a.conf", "filter { }\n}", `a.conf:2: found "}"`},
		{"filters/a.conf", "mutate { }", "a.conf:1: a file in filters/ can have only filter"},
		{"filters/a.conf", "filter {\n if [a] {\n drop { } } }", "a.conf:3: the ledger would report"},
		{"inputs/a.conf", "input { }\noutput { }", "a.conf:2: a file in inputs/ can have only"},
		{"inputs/a.conf", "input {", "a.conf:1: this section is never closed"},
	} {
		site, options := bare(t)
		options.SiteDir = folderWith(t, map[string]string{c.file: c.text})
		if _, err := Describe(site, options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}
