package alerts

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"helioscope/platform/yamlfile"
)

var update = flag.Bool("update", false, "write rules/thresholds.yml from thresholds.yaml")

func siteFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "thresholds.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func thresholdRules(t *testing.T, sitePath string) string {
	t.Helper()
	files, err := RuleFiles(sitePath)
	if err != nil {
		t.Fatal(err)
	}
	return string(files[thresholdRulesFile])
}

func TestWithoutASiteFileTheRulesAreThoseCommitted(t *testing.T) {
	files, err := RuleFiles(filepath.Join(t.TempDir(), "missing.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(thresholdRulesFile, files[thresholdRulesFile], 0o644); err != nil {
			t.Fatal(err)
		}
	}
	names, _ := filepath.Glob("rules/*")
	if len(names) != len(files) {
		t.Errorf("got %d files for %v", len(files), names)
	}
	for _, name := range names {
		committed, _ := os.ReadFile(name)
		if !bytes.Equal(committed, files[name]) {
			t.Errorf("%s is not what Prometheus gets; run `make generate`", name)
		}
	}
}

func TestTheStarterSetsNothingUntilItIsUncommented(t *testing.T) {
	starter := ThresholdsStarter()
	entries, err := readEntries("starter", starter)
	if err != nil || len(entries) != 0 {
		t.Errorf("the starter sets %v, %v", entries, err)
	}
	uncommented := regexp.MustCompile(`(?m)^#([a-z])`).ReplaceAll(starter, []byte("$1"))
	if !bytes.Equal(uncommented, defaultThresholds) {
		t.Errorf("uncommented, the starter is\n%s", uncommented)
	}
	got, want := thresholdRules(t, siteFile(t, string(uncommented))), thresholdRules(t, "")
	if got != want {
		t.Errorf("the defaults, as a site's file, give\n%s", got)
	}
}

func TestASiteFileChangesOnlyWhatItSets(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("cpu_busy:\u00a070%\r\n")
	want := strings.Replace(thresholdRules(t, ""), "cpu_busy }, expr: vector(0.85)", "cpu_busy }, expr: vector(0.7)", 1)
	if want == thresholdRules(t, "") {
		t.Fatal("the default of cpu_busy is not 0.85")
	}
	for name, content := range map[string]string{
		"a fraction":         "cpu_busy: 0.7",
		"a percentage":       "cpu_busy: 70% # ours\n",
		"quoted":             `"cpu_busy": "70 %"`,
		"BOM and CRLF":       "\ufeffcpu_busy: 70%\r\n",
		"UTF-16":             utf16,
		"no-break spaces":    "cpu_busy:\u00a070\u202f%\u00a0\n",
		"a Latin-1 comment":  "# f\xfcr uns\ncpu_busy: .70\n",
		"a second document":  "---\n# none\n---\ncpu_busy: 70%\n",
		"a default repeated": "cpu_busy: 70%\ndisk_used_warning: &same 85%\nheap_after_gc: *same\n",
	} {
		got := thresholdRules(t, siteFile(t, content))
		if got != want {
			t.Errorf("%s gives\n%s", name, got)
		}
	}
}

func TestValuesAreInBaseUnits(t *testing.T) {
	for line, want := range map[string]float64{
		"cpu_busy: 100%": 1, "server_errors: 0.5%": 0.005, "filter_cache_hits: 0": 0, "cpu_busy: 57%": 0.57,
		"query_p99: 750ms": 0.75, "query_p99: 1.5 s": 1.5, "pipeline_lag: 1h30m": 5400, "certificate_left_warning: 14d": 1209600,
		"queries_floor: 0.5": 0.5, "queued_messages: 010": 10, "disk_used_warning: 95%": 0.95,
	} {
		list, err := loadThresholds("site", []byte(line))
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		name, _, _ := strings.Cut(line, ":")
		got := list.find(name).Value
		if got != want {
			t.Errorf("%s is %v, want %v", line, got, want)
		}
	}
}

func TestABadSiteFileIsRefusedWithItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"\ncpu_bussy: 70%":                          `:2: there is no threshold "cpu_bussy"; the thresholds are clock_skew, `,
		"cpu_busy: 85":                              `:1: cpu_busy cannot be "85": give a share`,
		"server_errors: 1":                          `:1: server_errors cannot be "1": give a share`,
		"cpu_busy: 101%":                            "give a share",
		"cpu_busy: -5%":                             "give a share",
		"cpu_busy: 0,85":                            "give a share",
		"cpu_busy: NaN":                             "give a share",
		"cpu_busy:":                                 `cpu_busy cannot be ""`,
		"cpu_busy: \"\\e[2J\"":                      `cannot be "\x1b[2J"`,
		"query_p99: 500":                            "give a time with its unit",
		"query_p99: -1s":                            "give a time with its unit",
		"queued_messages: 1,000":                    "give a number",
		"queued_messages: Inf":                      "give a number",
		"queued_messages: 5%":                       "give a number",
		"warmup: 1s\n\nwarmup: 2s":                  ":3: warmup is already set on line 1",
		"warmup: 1s\ndisk_used_warning: 96%":        ":2: disk_used_warning (96%) is beyond disk_used_critical (95%)",
		"disk_used_critical: 80%":                   ":1: disk_used_warning (85%) is beyond disk_used_critical (80%)",
		"certificate_left_warning: 3d":              ":1: certificate_left_warning (3d) is beyond certificate_left_critical (7d)",
		"cpu_busy:70%":                              `:1: expected "name: value", with a space`,
		"thresholds:\n  cpu_busy: 70%":              ":1: expected \"name: value\", with one value",
		"cpu_busy: 70%\n warmup: 1s":                "line 2",
		"```yaml\ncpu_busy: 70%\n```":               "remove the lines with ```",
		"c\x00p\x00u\x00":                           "save it as UTF-8",
		strings.Repeat("#", yamlfile.MaxBytes+1000): "over 1 MiB",
	} {
		path := siteFile(t, content)
		if _, err := RuleFiles(path); err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want the file's name and %q", content, err, want)
		}
	}
}

func TestAnUnreadableSiteFileIsNotTakenForAMissingOne(t *testing.T) {
	folder := t.TempDir()
	if _, err := RuleFiles(folder); err == nil || !strings.Contains(err.Error(), folder) {
		t.Errorf("got %v", err)
	}
}

func TestAPercentageIsItsFraction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 9999).Draw(t, "hundredths of a percent")
		for _, text := range []string{fmt.Sprintf("%d.%02d%%", n/100, n%100), fmt.Sprintf("0.%04d", n)} {
			got, err := parseShare(text)
			if err != nil || got != float64(n)/10000 {
				t.Fatalf("%s is %v, %v", text, got, err)
			}
		}
	})
}

func FuzzThresholds(f *testing.F) {
	f.Add(defaultThresholds)
	f.Add([]byte("cpu_busy: &a .5\n---\nwarmup: 1.5 s\ngc_paused: *a"))
	f.Fuzz(func(t *testing.T, site []byte) {
		list, err := loadThresholds("site.yaml", site)
		if err != nil && !strings.HasPrefix(err.Error(), "site.yaml") {
			t.Errorf("the error names no file: %v", err)
		}
		for _, level := range list {
			if level.Value < 0 || math.IsNaN(level.Value) || math.IsInf(level.Value, 0) {
				t.Errorf("%s is %v", level.Name, level.Value)
			}
		}
	})
}
