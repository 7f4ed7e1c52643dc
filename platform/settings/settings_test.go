package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"helioscope/platform/yamlfile"
)

func loadText(t *testing.T, content string, overrides Overrides) (Settings, error) {
	path := filepath.Join(t.TempDir(), "helio.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path, overrides)
}

func stock(t testing.TB) Settings {
	s, err := Load(filepath.Join(t.TempDir(), "absent"), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEverySettingIsDocumented(t *testing.T) {
	got := len(valueLine.FindAll(defaults, -1))
	if got != len(Keys()) {
		t.Errorf("helio.yaml has %d values, and there are %d settings", got, len(Keys()))
	}
}

func TestStarterSetsNothingAndEachValueCanBeUncommented(t *testing.T) {
	starter := string(Starter())
	var untouched Settings
	if _, err := untouched.readFile("starter", Starter()); err != nil || !reflect.DeepEqual(untouched, Settings{}) {
		t.Errorf("got %+v, %v", untouched, err)
	}
	values := regexp.MustCompile(`#[a-z0-9_]+: `).FindAllStringIndex(starter, -1)
	if len(values) != len(Keys()) {
		t.Errorf("%d values are commented out, want %d", len(values), len(Keys()))
	}
	for _, at := range values {
		got, err := loadText(t, starter[:at[0]]+starter[at[0]+1:], nil)
		if err != nil || !reflect.DeepEqual(got, stock(t)) {
			t.Errorf("%s: got %+v, %v", starter[at[0]:at[1]], got, err)
		}
	}
}

var goodFiles = map[string]func(*Settings){
	"appender:\n  level: warn":                         func(s *Settings) { s.AppenderLevel = "WARN" },
	"\ufeffsolr:\r\n    heap: '1.5 GiB' # more\r\n":    func(s *Settings) { s.SolrHeap = 1536 << 20 },
	"indexer:\n\u00a0 count:\u00a03":                   func(s *Settings) { s.Indexers = 3 },
	"solr.slow_query: 250ms":                           func(s *Settings) { s.SolrSlowQuery = 250 * time.Millisecond },
	"solr: {heap: &h 1GB}\nstore: {heap: *h}":          func(s *Settings) { s.SolrHeap, s.StoreHeap = 1e9, 1e9 },
	"---\nroute: logstash\n---\nindexer:\n  count: 2":  func(s *Settings) { s.Route, s.Indexers = "logstash", 2 },
	"store:\n  urls: http://a:1, https://b:2/solr/#/x": func(s *Settings) { s.StoreURLs = []string{"http://a:1/solr", "https://b:2/solr"} },
}

func TestFiles(t *testing.T) {
	for content, change := range goodFiles {
		want := stock(t)
		change(&want)
		got, err := loadText(t, content, nil)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", content, got, err)
		}
	}
}

func TestErrorsNameTheLineAndTheFix(t *testing.T) {
	for content, want := range map[string]string{
		"solr:\n  heep: 1GB":                  `helio.yaml:2: there is no setting "solr.heep"; the settings are alerting.email_from`,
		"\nsolr:\n  heap: 512":                `helio.yaml:3: solr.heap cannot be "512": give a size of at least 128 MB`,
		"solr:\n  heap: 1,5GB":                "a comma can mean two things",
		"solr:\n  heap:1GB":                   "helio.yaml:2: expected \"key: value\", with a space after the colon",
		"solr:\n \theap: 1GB":                 "indent with spaces",
		"route: caf\xe9":                      "save it as UTF-8",
		"route: direct\n---\nroute: logstash": "helio.yaml:3: route is already set on line 1",
		"route: [direct]":                     "helio.yaml:1: expected",
		"```yaml\nroute: direct\n```":         "remove the lines with",
		strings.Repeat("{key: ", 99) + "1" + strings.Repeat("}", 99): "helio.yaml:1: expected",

		"alerting:\n  slack_url: hooks.example.com/hush":  "helio.yaml:2: alerting.slack_url is not valid: give one whole address",
		"alerting.webhook_url: http://a/{{.hush}}":        "alerting.webhook_url is not valid",
		"alerting.pagerduty_key: hush":                    "the 32 letters and digits",
		"\n\nalerting.email_to: a@example.com":            "helio.yaml:3: alerting.email_to needs alerting.smtp_server too",
		"alerting.smtp_password: hush":                    "helio.yaml:1: alerting.smtp_password needs alerting.smtp_username",
		"prometheus.scrape_interval: 5m":                  "from 1s to 30s",
		"public.host: https://meta:8443":                  "with no scheme or port",
		"public.host: 0.0.0.0":                            "that others use",
		"proxy.addresses: proxy.example.com":              "write addresses or ranges",
		"proxy.addresses: 10.0.0.1, 0.0.0.0/0":            "that would let anyone in",
		"proxy.user_header: X User":                       "write a header's name",
		"proxy.console_url: https://sso.example.com/logs": "write an address with no path",
		"public.bind: all":                                "0.0.0.0 for all",
		"alerting.email_to: oncall":                       "such as oncall@example.com",
		"alerting.smtp_server: mail.example.com":          "a host and a port",
		"route: kafka":                                    "use one of auto, direct, logstash",
		"indexer.count: 0":                                "from 1 to 32",
		"solr.slow_query: 500":                            "such as 30s",
		"store.ca_file: ~/ca.pem":                         "the whole path",
		`solr.java_options: "a\nb"`:                       "on one line",
		"store.urls: https://me:p@ss/w@h/x":               `cannot be "https://...@h/x"`,
		strings.Repeat("#", yamlfile.MaxBytes+1):          "over 1 MiB",
	} {
		_, err := loadText(t, content, nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%.50q: got %v, want %s", content, err, want)
		}
	}
}

func TestOverridesWinAndAnEmptyOneIsForgotten(t *testing.T) {
	overrides := Overrides{"route": "direct", "indexer.count": "2"}.Merge(Overrides{"route": "", "indexer.count": "3"})
	got, err := loadText(t, "route: logstash\nindexer.count: 9", overrides)
	if err != nil || got.Route != "logstash" || got.Indexers != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestSecretOverridesAreNotShown(t *testing.T) {
	got := (Overrides{"alerting.slack_url": "https://a/hush", "route": "direct"}).String()
	if got != "alerting.slack_url=(secret) route=direct" {
		t.Error(got)
	}
}

func TestFromEnvironment(t *testing.T) {
	t.Setenv("HELIO_STORE_RETENTION_DAYS", "7")
	got, err := FromEnvironment()
	if err != nil || got["store.retention_days"] != "7" {
		t.Errorf("got %v, %v", got, err)
	}
	t.Setenv("HELIO_APPENDER_LEVEL", "loud")
	if _, err := FromEnvironment(); err == nil || !strings.HasPrefix(err.Error(), "HELIO_APPENDER_LEVEL: ") {
		t.Errorf("got %v", err)
	}
}

func FuzzSettingsFile(f *testing.F) {
	for content := range goodFiles {
		f.Add(content)
	}
	f.Add("solr: &a {heap: *a}\n? [x]\n: !!binary y")
	start := stock(f)
	f.Fuzz(func(t *testing.T, content string) {
		s := start
		if _, err := s.readFile("helio.yaml", []byte(content)); err != nil && !strings.HasPrefix(err.Error(), "helio.yaml") {
			t.Fatalf("the error does not name the file: %v", err)
		}
		if s.SolrHeap != 0 && s.SolrHeap < 128e6 || s.Indexers < 1 || s.ScrapeInterval < time.Second ||
			strings.Contains(s.SolrJavaOptions, "\n") {
			t.Fatalf("a bad value got through: %+v", s)
		}
	})
}
