package logstash

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"helioscope/pipelines/event"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

var update = flag.Bool("update", false, "rewrite testdata/rendered")

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, dir, files)
	return dir
}

func bare(t *testing.T) (service.Site, Options) {
	t.Helper()
	member := cluster.Member{Name: "logstash", Host: "meta-1", Address: "127.0.0.1", Ports: map[string]int{"http": 9601}}
	return service.Site{Member: member, Dir: "/srv/logstash", Bind: "127.0.0.1"}, Options{
		Home: t.TempDir(), Heap: 1 << 30, SiteDir: filepath.Join(t.TempDir(), "absent"),
		Broker:     rabbitmq.Account{Address: "127.0.0.1:5673", Username: rabbitmq.Consumer, Password: "hush-broker"},
		IngestURLs: []string{"http://127.0.0.1:8080/api/v1/ingest"}, IngestToken: "hush-token",
	}
}

func withEverything(t *testing.T) (service.Site, Options) {
	t.Helper()
	site, options := bare(t)
	site.Ports["collectd"] = 25826
	if err := os.CopyFS(options.SiteDir, os.DirFS("example")); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, options.SiteDir, map[string]string{"types.db": "load shortterm:GAUGE:0:5000\n"})
	writeFiles(t, options.Home, map[string]string{"x-pack/README": ""})
	options.CollectdAuthFile = filepath.Join(folderWith(t, map[string]string{"auth": "web: hush-collectd\n"}), "auth")
	return site, options
}

func withIndexers(t *testing.T, count int) (service.Site, Options) {
	t.Helper()
	site, options := withEverything(t)
	for port := 8081; len(options.IngestURLs) < count; port++ {
		options.IngestURLs = append(options.IngestURLs, fmt.Sprintf("http://127.0.0.1:%d/api/v1/ingest", port))
	}
	return site, options
}

func describe(t *testing.T, site service.Site, options Options) service.Service {
	t.Helper()
	svc, err := Describe(site, options)
	if err != nil {
		t.Fatal(err)
	}
	return svc
}

func content(t *testing.T, svc service.Service, name string) string {
	t.Helper()
	i := slices.IndexFunc(svc.Files, func(file service.File) bool { return file.Name == name })
	if i < 0 {
		t.Fatalf("there is no %s", name)
	}
	return string(svc.Files[i].Content)
}

func pipelinesOf(svc service.Service) map[string]string {
	pipelines := map[string]string{}
	for _, file := range svc.Files {
		if path.Ext(file.Name) == ".conf" {
			pipelines[path.Base(file.Name)] = string(file.Content)
		}
	}
	return pipelines
}

// check.sh parses the files that this test holds equal to what is rendered.
func TestRenderedPipelines(t *testing.T) {
	site, options := withEverything(t)
	rendered := pipelinesOf(describe(t, site, options))
	site, options = bare(t)
	for name, text := range pipelinesOf(describe(t, site, options)) {
		if text != rendered[name] {
			rendered["bare-"+name] = text
		}
	}
	site, options = withIndexers(t, 3)
	rendered["spread-deliver.conf"] = content(t, describe(t, site, options), "pipelines/deliver.conf")
	if *update {
		writeFiles(t, "testdata/rendered", rendered)
	}
	for name, text := range rendered {
		want, err := os.ReadFile(filepath.Join("testdata/rendered", name))
		if err != nil || string(want) != text {
			t.Errorf("%s has changed; if that is meant, run this test with -update. It is now:\n%s", name, text)
		}
	}
}

func TestSecretsStayPrivate(t *testing.T) {
	site, options := withEverything(t)
	svc := describe(t, site, options)
	for _, file := range svc.Files {
		if !file.Secret && strings.Contains(string(file.Content), "hush") {
			t.Errorf("%s has a secret", file.Name)
		}
	}
	commandLine := fmt.Sprint(svc.Command, svc.Env["LS_JAVA_OPTS"], svc.URL, svc.Ready)
	if strings.Contains(commandLine, "hush") {
		t.Errorf("a secret is in %s", commandLine)
	}
}

func TestPipelinesFindTheirVariablesAndFiles(t *testing.T) {
	site, options := withIndexers(t, 3)
	svc := describe(t, site, options)
	reference := regexp.MustCompile(`\$\{(\w+)\}([^"]*)`)
	for name, text := range pipelinesOf(svc) {
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			value := svc.Env[match[1]]
			if value == "" {
				t.Errorf("%s needs %s", name, match[1])
			}
			file, isOwn := strings.CutPrefix(value+match[2], site.Dir+"/")
			if isOwn {
				content(t, svc, file)
			}
		}
	}
}

func TestEveryPipelineIsDurableBoundedAndAwaited(t *testing.T) {
	for _, setUp := range []func(*testing.T) (service.Site, Options){bare, withEverything} {
		site, options := setUp(t)
		svc := describe(t, site, options)
		shared := parseYAML[map[string]any](t, content(t, svc, "config/logstash.yml"))
		if shared["queue.type"] != "persisted" || shared["queue.checkpoint.writes"] != 1 || shared["api.http.port"] != 9601 {
			t.Errorf("logstash.yml is %v", shared)
		}
		_, hasXPack := shared["xpack.monitoring.enabled"]
		if hasXPack != (options.CollectdAuthFile != "") {
			t.Errorf("xpack settings do not follow the distribution: %v", shared)
		}
		ready := content(t, svc, "pipelines/ready.conf")
		awaited := strings.Fields(regexp.MustCompile(`"pipelines" => "(.*)"`).FindStringSubmatch(ready)[1])
		pipelines := parseYAML[[]map[string]any](t, content(t, svc, "config/pipelines.yml"))
		if len(pipelines) != len(pipelinesOf(svc)) || len(pipelines) != len(awaited)+1 {
			t.Errorf("%d pipelines, %d files, %d awaited", len(pipelines), len(pipelinesOf(svc)), len(awaited))
		}
		for _, pipeline := range pipelines {
			id := fmt.Sprint(pipeline["pipeline.id"])
			content(t, svc, strings.TrimPrefix(fmt.Sprint(pipeline["path.config"]), site.Dir+"/"))
			// one-by-one takes single events, where the others may take whole parts.
			size, _ := pipeline["pipeline.batch.size"].(int)
			if size < 1 || size > 32 || size > 16 && id != "one-by-one" {
				t.Errorf("%s has batches of %d", id, size)
			}
			if id != path.Base(svc.Ready.URL) && (pipeline["queue.type"] != nil || !slices.Contains(awaited, id)) {
				t.Errorf("%s is not persisted or not awaited", id)
			}
		}
	}
}

func TestRubySharesTheFormatsLimits(t *testing.T) {
	site, options := bare(t)
	svc := describe(t, site, options)
	for _, c := range [][2]string{
		{"helio/body.rb", fmt.Sprintf("MAX_UNPACKED_BYTES = %d << 20\n", event.MaxUnpackedBytes>>20)},
		{"helio/splitter.rb", fmt.Sprintf("MAX_RECORD_BYTES = %d << 20\n", event.MaxRecordBytes>>20)},
		{"helio/splitter.rb", fmt.Sprintf("MAX_DEPTH = %d\n", event.MaxDepth)},
		{"helio/unreadable.rb", fmt.Sprintf("MAX_PLAIN_BYTES = %d << 20\n", rabbitmq.MaxMessageBytes>>20)},
		{"stamp_site_event.rb", fmt.Sprintf("MAX_ID_BYTES = %d\n", event.MaxNameBytes)},
		{"finish_event.rb", fmt.Sprintf("DROP_TAG = %q\n", event.DropTag)},
	} {
		if !strings.Contains(content(t, svc, "ruby/"+c[0]), c[1]) {
			t.Errorf("%s lacks %s", c[0], c[1])
		}
	}
}

func TestWrongOptionsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(service.Site, *Options){
		"logstash.heap is 64 MiB": func(_ service.Site, o *Options) { o.Heap = 64 << 20 },
		"the broker's address":    func(_ service.Site, o *Options) { o.Broker.Address = "nowhere" },
		"has no collectd port":    func(s service.Site, _ *Options) { delete(s.Ports, "collectd") },
		"no such file":            func(_ service.Site, o *Options) { o.CollectdAuthFile += ".gone" },
		"USER: PASSWORD":          func(_ service.Site, o *Options) { o.CollectdAuthFile = filepath.Join(o.Home, "x-pack/README") },
	} {
		site, options := withEverything(t)
		spoil(site, &options)
		if _, err := Describe(site, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
