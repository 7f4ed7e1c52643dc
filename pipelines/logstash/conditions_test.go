package logstash

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"helioscope/platform/service"
)

func settingsByPipeline(t *testing.T, svc service.Service) map[string]map[string]any {
	t.Helper()
	byID := map[string]map[string]any{}
	for _, pipeline := range parseYAML[[]map[string]any](t, content(t, svc, "config/pipelines.yml")) {
		byID[fmt.Sprint(pipeline["pipeline.id"])] = pipeline
	}
	return byID
}

func TestEveryPipelineWithASitesConditionSparesTheRestOfItsBatch(t *testing.T) {
	site, options := withEverything(t)
	svc := describe(t, site, options)
	var checked []string
	for id, settings := range settingsByPipeline(t, svc) {
		text := content(t, svc, "pipelines/"+id+".conf")
		if !strings.Contains(text, "\n# From ") {
			continue
		}
		checked = append(checked, id)
		filtersEachAlone := settings["pipeline.ordered"] == true && settings["pipeline.workers"] == 1
		resends := strings.Contains(text, "keep_spare.rb") && strings.Contains(text, `send_to => ["one-by-one"]`)
		if filtersEachAlone == resends || settings["dead_letter_queue.enable"] != true {
			t.Errorf("%s has %v, and resends: %t", id, settings, resends)
		}
	}
	slices.Sort(checked)
	if !slices.Equal(checked, []string{"deliver", "one-by-one", "site-inputs"}) {
		t.Errorf("the site's files are in %v", checked)
	}
}

func TestOnlyAConditionCostsSpares(t *testing.T) {
	for filter, want := range map[string]bool{
		`# if only` + "\n" + `filter { mutate { add_tag => ["if"] } }`: false,
		`filter { if[a] > 1 { mutate { } } }`:                          true,
		`filter { if([a] > 1) { mutate { } } }`:                        true,
	} {
		site, options := bare(t)
		options.SiteDir = folderWith(t, map[string]string{"filters/a.conf": filter})
		svc := describe(t, site, options)
		got := strings.Contains(content(t, svc, "pipelines/deliver.conf"), "keep_spare.rb")
		if got != want {
			t.Errorf("%s: spares are %t", filter, got)
		}
		// What was skipped under earlier filters is still delivered.
		content(t, svc, "pipelines/one-by-one.conf")
	}
}

func TestEveryIndexerIsPostedTo(t *testing.T) {
	output := regexp.MustCompile(`(?s)\[indexer\] == "(\d+)" \{\s+http \{.*?url => "\$\{(\w+)\}"`)
	for _, count := range []int{2, 3, 8} {
		site, options := withIndexers(t, count)
		svc := describe(t, site, options)
		var posted []string
		for i, match := range output.FindAllStringSubmatch(content(t, svc, "pipelines/deliver.conf"), -1) {
			if match[1] == fmt.Sprint(i+1) {
				posted = append(posted, svc.Env[match[2]])
			}
		}
		deliver := settingsByPipeline(t, svc)["deliver"]
		workers, parts := deliver["pipeline.workers"].(int), deliver["pipeline.batch.size"].(int)
		if !slices.Equal(posted, options.IngestURLs) || workers != 2*count || parts < 1 || workers*parts > 16 {
			t.Errorf("%d workers post %d parts to %v", workers, parts, posted)
		}
	}
}

func TestAPipelineThatCrashedIsAFailure(t *testing.T) {
	for _, c := range []struct {
		readyStatus   int
		state         string
		isUp, isFatal bool
	}{
		{http.StatusOK, "RUNNING", true, false},
		{http.StatusNotFound, "LOADING", false, false},
		{http.StatusNotFound, "TERMINATED", false, true},
		{http.StatusOK, "TERMINATED", false, true},
	} {
		api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/_health_report" {
				w.WriteHeader(c.readyStatus)
				return
			}
			fmt.Fprintf(w, `{"indicators":{"pipelines":{"indicators":{"site-inputs":{"details":{"status":{"state":%q}}}}}}}`, c.state)
		}))
		site, options := bare(t)
		site.Ports["http"] = api.Listener.Addr().(*net.TCPAddr).Port
		err := describe(t, site, options).Ready.Run(t.Context())
		api.Close()
		if (err == nil) != c.isUp || errors.Is(err, service.ErrFatal) != c.isFatal {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
