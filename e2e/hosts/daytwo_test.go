//go:build hosts

package hosts

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"helioscope/e2e/stack"
	"helioscope/lab/loadtest"
	"helioscope/platform/component"
	"helioscope/platform/progress"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// dayTwo operates the cluster shop. Each step uses what the ones before have left.
func dayTwo(t *testing.T, n *network) {
	for _, step := range []struct {
		name string
		run  func(*testing.T, *network)
	}{
		{"a restart that is killed and resumed fails no request", restartUnderLoad},
		{"the last replica is not stopped", lastReplicaStays},
		{"a bad configset is taken back", badConfigIsTakenBack},
		{"a restore gives the same documents", restoreGivesTheSameDocuments},
		{"a bad patch is rolled back", badPatchIsRolledBack},
		{"a load test holds the hosts' cores, and reads their exporters", loadTestHoldsCores},
		{"the actions are in the logs", actionsAreLogged},
	} {
		t.Run(step.name, func(t *testing.T) { step.run(t, n) })
	}
}

// startLoad runs SolrJ's own client. The function that it returns ends that, and counts the updates if no request failed.
func (n *network) startLoad(t *testing.T) (finish func() (updates int)) {
	shop, stop := n.record(t, "shop"), t.TempDir()+"/stop"
	server := filepath.Join(cache(t).Locate(component.Solr(shop.SolrVersion)).Program, "../../server")
	check(t, cache(t).Install(t.Context(), component.JDK, progress.New(io.Discard)))
	access := fleet.AdminAccess(shop)
	java := []string{
		cache(t).Locate(component.JDK).Program, "-Xmx256m", stack.QuickJVM,
		"-cp", fmt.Sprintf("%[1]s/solr-webapp/webapp/WEB-INF/lib/*:%[1]s/lib/ext/*:%[1]s/lib/*", server),
		stack.InRepository("e2e/hosts/testdata/Load.java"), "products", stop,
	}
	asAdmin := shell{env: []string{"SOLR_USER=" + access.Username, "SOLR_PASSWORD=" + access.Password}}
	load := asAdmin.watch(t, n.namespace.within(append(java, fleet.NodeURLs(shop)...)...)...)
	load.awaitLine(t, "running")
	return func() (updates int) {
		check(t, os.WriteFile(stop, nil, 0o600))
		var queries, failures int
		_, err := fmt.Sscanf(load.awaitLine(t, "queries="), "queries=%d updates=%d failures=%d", &queries, &updates, &failures)
		check(t, err)
		if failures > 0 || queries == 0 || updates < 2 {
			t.Fatal(tail(load.seen))
		}
		t.Logf("%d queries and %d updates, and none failed", queries, updates)
		return updates
	}
}

func (n *network) pids(t *testing.T, name string) map[string]int {
	output, _ := n.tryHelio("status --json " + name)
	var status struct{ Clusters []lifecycle.ClusterStatus }
	check(t, json.Unmarshal([]byte(output), &status))
	pids := map[string]int{}
	for _, svc := range status.Clusters[0].Services {
		pids[svc.Instance] = svc.PID
	}
	return pids
}

func restartUnderLoad(t *testing.T, n *network) {
	defer func(env []string) { n.env = env }(n.env)
	n.env = append(n.env, "HELIO_SOLR_RESTART_PAUSE=auto")
	finish, colleague, before := n.startLoad(t), n.colleague(t, "night-shift"), n.pids(t, "shop")
	check(t, stack.Contains(strings.Split(n.helio(t, "restart shop --dry-run"), "\n")[1], "is the overseer"))
	restart := n.watch(t, n.helioCommand("restart shop")...)
	restart.awaitLine(t, "restarting")
	colleague.refused(t, "collection reload shop products", "is being changed by day-shift")
	first, _, _ := strings.Cut(strings.TrimPrefix(restart.awaitLine(t, ": up"), "shop/"), " ")
	restart.awaitLine(t, "for clients to use "+first+" again")
	restart.awaitLine(t, "is the overseer")
	restart.kill()
	half := n.pids(t, "shop")
	// The pause has been served in full. The resumed restart cannot know that, and would wait another minute.
	n.env = append(n.env, "HELIO_SOLR_RESTART_PAUSE=0s")
	// The hosts let go of the killed command's claim a moment after it has ended.
	await(t, func() error {
		_, err := n.tryHelio("restart shop")
		return err
	})
	after := n.pids(t, "shop")
	if after[first] != half[first] || after["solr-1"] == before["solr-1"] || after["solr-2"] == before["solr-2"] {
		t.Errorf("each node should restart once; the processes were %v, then %v, then %v", before, half, after)
	}
	n.helio(t, "restart zk")
	updates := finish()

	check(t, stack.Contains(n.asAdmin(t, "/products/update?commit=true"), "200 "))
	for _, node := range fleet.NodeURLs(n.record(t, "shop")) {
		// Each node has a replica of each shard.
		reply := n.asAdmin(t, "/products/select?q=id:load-*&rows=0&shards.preference=replica.location:"+url.QueryEscape(node))
		check(t, stack.Contains(reply, fmt.Sprintf(`"numFound":%d,`, updates)))
	}
}

func lastReplicaStays(t *testing.T, n *network) {
	n.helio(t, "collection create shop lonely")
	defer n.helio(t, "collection delete shop lonely --yes")
	before, record := n.pids(t, "shop"), read(t, n.home+"/clusters/shop/cluster.json")
	for _, line := range []string{"restart shop", "detach shop", "attach shop meta --level WARN"} {
		n.refused(t, line, "has the last active replica of lonely/shard1", "Nothing was changed", "--force")
	}
	check(t, stack.Equal("the processes", fmt.Sprint(n.pids(t, "shop")), fmt.Sprint(before)))
	check(t, stack.Equal("the record", read(t, n.home+"/clusters/shop/cluster.json"), record))
}

func badConfigIsTakenBack(t *testing.T, n *network) {
	dir := t.TempDir()
	n.helio(t, "config download shop products", dir)
	check(t, stack.Equal("what differs from the download", n.helio(t, "config deploy --dry-run shop products", dir), ""))
	stock := read(t, dir+"/solrconfig.xml")
	withHandler := func(path, class string) {
		handler := fmt.Sprintf(`<requestHandler name=%q class=%q/></config>`, path, class)
		check(t, os.WriteFile(dir+"/solrconfig.xml", []byte(strings.Replace(stock, "</config>", handler, 1)), 0o600))
	}
	withHandler("/good", "solr.SearchHandler")
	n.helio(t, "config deploy shop products", dir)
	withHandler("/bad", "solr.NoSuchHandler")
	n.refused(t, "config deploy shop products "+dir, "NoSuchHandler", "The previous configset is back in place")
	check(t, stack.Contains(n.asAdmin(t, "/products/good?q=*:*"), "200 ", "numFound"))
	check(t, stack.Contains(n.asAdmin(t, "/products/admin/file?file=solrconfig.xml"), `name="/good"`))
	n.helio(t, "collection health shop products")
}

func (n *network) documents(t *testing.T, collection string) string {
	return n.asAdmin(t, "/"+collection+"/select?q=*:*&sort=id+asc&rows=100000&fl=id,number_i&wt=csv")
}

func restoreGivesTheSameDocuments(t *testing.T, n *network) {
	const endpoint = "http://" + operatorAddress + ":5000"
	n.daemon(t, n.namespace.within(os.Getenv("HELIO_TEST_MOTO"), "--host", operatorAddress, "--port", "5000")...)
	await(t, func() error { return stack.Contains(n.namespace.call(nil, http.MethodPut, endpoint+"/vault"), "200 ") })
	n.appendLine(t, "keys", "[default]\naws_access_key_id = test\naws_secret_access_key = not-on-a-command-line")

	n.refused(t, "backup shop products /var/tmp --yes", "/var/tmp is not shared: h2 does not see")
	n.refused(t, "backup shop products /shared", "have to restart", "give --yes")
	n.helio(t, "backup shop products /shared --yes --set backup.s3_buckets=vault --set backup.s3_region=us-east-1",
		"--set", "backup.s3_endpoint="+endpoint, "--set", "backup.s3_credentials_file="+n.home+"/keys")
	n.helio(t, "backup shop products s3://vault/nightly/shop")
	if strings.Contains(n.hosts["h1"].inside(t, "ps -eo args="), "not-on-a-command-line") {
		t.Error("the key is on a command line")
	}
	saved := n.documents(t, "products")
	check(t, stack.Contains(saved, "200 ", "load-1,1\n"))
	n.refused(t, "restore shop products /shared", "overwrites nothing")
	for _, location := range []string{"/shared", "s3://vault/nightly/shop"} {
		check(t, stack.Contains(n.helio(t, "backup --list --json shop products", location), `"id":0`))
		n.helio(t, "restore shop copy --from products", location)
		check(t, stack.Equal("the documents from "+location, n.documents(t, "copy"), saved))
		// The second restore finds the configset that the first has left, which is the same as the backup's.
		check(t, stack.Contains(n.helio(t, "collection list --json shop"), `"configset":"copy"`))
		n.helio(t, "collection delete shop copy --yes")
	}
	restoreKeepsTheBackupsConfigSet(t, n)
}

func restoreKeepsTheBackupsConfigSet(t *testing.T, n *network) {
	const newer = "<!-- newer than the backup -->"
	dir := t.TempDir()
	n.helio(t, "config download shop copy", dir)
	check(t, os.WriteFile(dir+"/solrconfig.xml", []byte(read(t, dir+"/solrconfig.xml")+newer), 0o600))
	n.helio(t, "config deploy shop copy", dir)

	n.helio(t, "restore shop copy /shared --from products")
	used := n.asAdmin(t, "/copy/admin/file?file=solrconfig.xml")
	check(t, stack.Contains(used, "200 ", "</config>"))
	check(t, stack.Equal("whether it uses the newer configset", strings.Contains(used, newer), false))
	check(t, stack.Contains(n.helio(t, "collection list --json shop"), `"configset":"copy.restored-1"`))
	check(t, stack.Equal("what changed in the newer configset", n.helio(t, "config deploy --dry-run shop copy", dir), ""))
	n.helio(t, "collection delete shop copy --yes")
	n.refused(t, "restore shop copy /shared --from products --configset absent", "has no configset absent")
}

func emptyJar(t *testing.T, name string) string {
	file, err := os.Create(filepath.Join(t.TempDir(), name))
	check(t, err)
	archive := zip.NewWriter(file)
	_, err = archive.Create("META-INF/MANIFEST.MF")
	check(t, err, archive.Close(), file.Close())
	return file.Name()
}

func badPatchIsRolledBack(t *testing.T, n *network) {
	// jars lists, for each host, some of the jars in the distribution that its Solr runs from.
	jars := func() (open string) {
		for _, host := range []string{"h1", "h2"} {
			open += n.hosts[host].inside(t, `ls "$(readlink /proc/$(pgrep -u helio-solr -x java)/cwd)/solr-webapp/webapp/WEB-INF/lib" |
				grep -o '^solr-core-[09]\|^site-plugin' | xargs`)
		}
		return open
	}
	n.helio(t, "patch shop", emptyJar(t, "site-plugin-1.jar"))
	const patched = "site-plugin solr-core-9\nsite-plugin solr-core-9\n"
	check(t, stack.Equal("the jars", jars(), patched))

	before := n.pids(t, "shop")
	n.refused(t, "patch shop "+emptyJar(t, "solr-core-0.jar"), "The patch was rolled back")
	check(t, stack.Equal("the jars after a bad patch", jars(), patched))
	after := n.pids(t, "shop")
	if (after["solr-1"] == before["solr-1"]) == (after["solr-2"] == before["solr-2"]) {
		t.Errorf("the bad patch should reach one node; the processes were %v, and are %v", before, after)
	}

	n.helio(t, "patch shop --rollback")
	check(t, stack.Equal("the jars after the rollback", jars(), "solr-core-9\nsolr-core-9\n"))
	check(t, stack.Equal("the patches", n.helio(t, "patch shop --list --json"), `{"patches":[]}`+"\n"))
	n.helio(t, "collection health shop")
}

func loadTestHoldsCores(t *testing.T, n *network) {
	const allowed = "grep -hs Cpus_allowed_list /proc/[0-9]*/status | sort -u"
	before := n.helio(t, "exec shop --", allowed)
	var run loadtest.Run
	output := n.helio(t, "bench query --cluster shop --collection products --cores 1 --rates 10 --warm-up 1s --duration 3s --json")
	check(t, json.Unmarshal([]byte(output), &run))
	step := run.Sweeps[0].Steps[0]
	if step.Errors > 0 || !step.Usage.Measured || step.Usage.SolrCPU == 0 {
		t.Errorf("the step is %+v", step)
	}
	check(t, stack.Contains(before, "Cpus_allowed_list"), stack.Equal("the cores", n.helio(t, "exec shop --", allowed), before))
}

func actionsAreLogged(t *testing.T, n *network) {
	n.awaitLog(t, "kind:action action:restart outcome:failed", `"cluster":"shop"`, `"operator":"day-shift"`, "last active replica")
	n.awaitLog(t, "kind:action action:restart outcome:succeeded", `"cluster":"shop"`, `"cluster":"zk"`, `"duration_ms":`)
	// The ensemble was made before anything was attached.
	n.awaitLog(t, `kind:action action:"zk new"`, "zk new on zk by day-shift: succeeded")
}
