package logstash

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type documentedNames map[string]struct{ Both []string }

func readDocumented(t *testing.T) documentedNames {
	t.Helper()
	content, err := os.ReadFile("testdata/documented.yml")
	if err != nil {
		t.Fatal(err)
	}
	return parseYAML[documentedNames](t, string(content))
}

func parseYAML[T any](t *testing.T, text string) (parsed T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

// undocumented lists a pipeline's plugins and options that 8.19 or 9 lacks.
func (d documentedNames) undocumented(t *testing.T, pipeline string) (names []string) {
	t.Helper()
	sections, err := splitSections(pipeline)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range sections {
		// open has a plugin for each open brace, or "" for a condition or a hash.
		var open []string
		for i := 1; i < len(s.tokens); i++ {
			before := s.tokens[i-1].text
			switch s.tokens[i].text {
			case "{":
				plugin := s.kind.text + "/" + before
				if before == "=>" || before == "else" || strings.ContainsAny(before[:1], `["`) {
					plugin = ""
				} else if i > 1 && s.tokens[i-2].text == "=>" {
					plugin = "codec/" + before
				}
				_, known := d[plugin]
				if plugin != "" && !known {
					names = append(names, plugin)
				}
				open = append(open, plugin)
			case "}":
				open = open[:len(open)-1]
			case "=>":
				plugin := open[len(open)-1]
				kind, _, _ := strings.Cut(plugin, "/")
				if plugin != "" && !slices.Contains(d[plugin].Both, before) && !slices.Contains(d[kind].Both, before) {
					names = append(names, plugin+" "+before)
				}
			}
		}
	}
	return names
}

func TestPluginOptionsAreDocumented(t *testing.T) {
	documented := readDocumented(t)
	site, options := withIndexers(t, 2)
	// The examples are the site's business, and use other plugins.
	options.SiteDir = folderWith(t, map[string]string{
		"types.db": "load shortterm:GAUGE:0:5000\n", "filters/a.conf": `filter { if [a] { ruby { code => "" } } }`,
	})
	pipelines := pipelinesOf(describe(t, site, options))
	if len(pipelines) != 6 {
		t.Fatalf("%d pipelines", len(pipelines))
	}
	for name, text := range pipelines {
		names := documented.undocumented(t, text)
		if names != nil {
			t.Errorf("%s uses %q", name, names)
		}
	}
}

func TestUndocumentedOptionsAreNoticed(t *testing.T) {
	got := readDocumented(t).undocumented(t, `
		input { udp { prot => 1 codec => plain { id => "x" } } }
		output { if [a] { http { headers => { "a" => "b" } cacert => "x" } } solr_http { } }`)
	want := []string{"input/udp prot", "codec/plain id", "output/http cacert", "output/solr_http"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSettingsAreDocumented(t *testing.T) {
	documented := readDocumented(t)
	site, options := withEverything(t)
	svc := describe(t, site, options)
	for file, blocks := range map[string][]map[string]any{
		"logstash.yml":  {parseYAML[map[string]any](t, content(t, svc, "config/logstash.yml"))},
		"pipelines.yml": parseYAML[[]map[string]any](t, content(t, svc, "config/pipelines.yml")),
	} {
		for _, settings := range blocks {
			for name := range settings {
				if !slices.Contains(documented[file].Both, name) {
					t.Errorf("%s sets %s", file, name)
				}
			}
		}
	}
}
