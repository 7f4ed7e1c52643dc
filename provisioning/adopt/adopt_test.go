package adopt

import (
	"fmt"
	"strings"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
)

const discovered = `local solr1
node
port 8983
user solr
home /var/solr/data
logs /var/solr/logs
include /etc/default/solr.in.sh
unit solr.service
state active
start { path=/opt/solr/bin/solr ; argv[]=/opt/solr/bin/solr start ; }
log4j <?xml version="1.0" encoding="ISO-8859-1"?><Configuration><Loggers>` +
	`<Logger name="org.apache.solr.core.SolrCore.SlowRequest" additivity="false"/></Loggers></Configuration>
`

func TestOnlyWhatCanBeRestartedAndHookedIsAdopted(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"", ""}:                                "&{solr /var/solr/data /var/solr/logs solr.service /etc/default/solr.in.sh true} <nil>",
		{`"false"`, `"true"`}:                   "false} <nil>",
		{"<Logger ", "<!-- <Logger "}:           "false} <nil>",
		{"port 8983", "port 8984"}:              "no Solr that bin/solr has started",
		{"unit solr.service", "unit"}:           "no systemd unit",
		{"state active", "state inactive"}:      "started by hand",
		{"/etc/default/solr.in.sh", ""}:         "reads no solr.in.sh",
		{"solr start ", "solr start -j x "}:     "gives --jettyconfig",
		{"solr start ", "solr -jettyconfig x "}: "gives --jettyconfig",
		{"user solr", "user UNKNOWN"}:           "no plain name",
		{"user solr", "user solr;touch /tmp/"}:  "no plain name",
	} {
		found := readInstallations(strings.Replace(discovered, change[0], change[1], 1))
		got := fmt.Sprintln(checkInstallation(found.byPort[8983]))
		if !strings.Contains(got, want) || found.names[0] != "solr1" {
			t.Errorf("%q: got %s, want %s", change, got, want)
		}
	}
}

func TestNodeNames(t *testing.T) {
	for names, want := range map[string]string{
		"b:8983_solr a:8984_solr a:8983_solr": "https://a:8983 https://a:8984 https://b:8983 <nil>",
		"[fd00::1]:8983_solr":                 "https://[fd00::1]:8983 <nil>",
		"localhost:8983_solr":                 "set SOLR_HOST",
		"a:8983_search":                       "not HOST:PORT_solr",
		"$(id):8983_solr":                     "not HOST:PORT_solr",
		"-oProxyCommand=x:1_solr":             "not HOST:PORT_solr",
		"":                                    "no live node",
	} {
		nodes, err := nodesOf(solrapi.State{LiveNodes: strings.Fields(names)}, true)
		got := ""
		for _, node := range nodes {
			got += node.URL() + " "
		}
		got += fmt.Sprint(err)
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestKnownNodesKeepTheirNames(t *testing.T) {
	c := &cluster.Cluster{Name: "old"}
	again := func(names string) string {
		nodes, _ := nodesOf(solrapi.State{LiveNodes: strings.Fields(names)}, false)
		for i := range nodes {
			nodes[i].Foreign = &cluster.Foreign{}
		}
		got := fmt.Sprint(merge(c, hostsNamedBy(nodes), nodes))
		for _, node := range c.Members {
			got += " " + node.Name + "=" + node.HostPort("http")
		}
		return got + fmt.Sprint(" ", len(c.Hosts))
	}
	for _, step := range [][2]string{
		{"m:1_solr", "<nil> solr-1=m:1 1"},
		{"a:1_solr m:1_solr m:2_solr", "<nil> solr-1=m:1 solr-2=a:1 solr-3=m:2 2"},
		{"a:1_solr m:2_solr", "m:1_solr on m is no longer among the live nodes"},
	} {
		got := again(step[0])
		if !strings.HasPrefix(got, step[1]) {
			t.Errorf("%s: got %s, want %s", step[0], got, step[1])
		}
	}
}

func TestAURLAsPeopleCopyIt(t *testing.T) {
	for text, want := range map[string]string{
		"http://a:8983": "http://a:8983/solr <nil>", "https://a/solr/#/~cloud?view=nodes": "https://a/solr <nil>",
		"a:8983": "such as", "http://u:secret@a": "--password-file", "http://a;b/": "such as",
	} {
		got := fmt.Sprintln(ParseURL(text))
		if !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzInstallations(f *testing.F) {
	f.Add(discovered)
	f.Fuzz(func(t *testing.T, output string) {
		for _, facts := range readInstallations(output).byPort {
			found, err := checkInstallation(facts)
			if err == nil && (found.Unit == "" || found.Include[0] != '/' || strings.ContainsAny(found.User, " \n%")) {
				t.Fatalf("%+v got through", found)
			}
		}
	})
}
