package check

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"helioscope/insight/check/snapshot"
	"helioscope/platform/render"
)

// The pages of Solr's reference guide that are cited, each ready for an anchor.
const (
	guide           = "https://solr.apache.org/guide/solr/latest/"
	aliasesPage     = guide + "deployment-guide/aliases.html#"
	basicAuthPage   = guide + "deployment-guide/basic-authentication-plugin.html#"
	cachesPage      = guide + "configuration-guide/caches-warming.html#"
	clusterPage     = guide + "deployment-guide/cluster-node-management.html#"
	commitsPage     = guide + "configuration-guide/commits-transaction-logs.html#"
	coreAdminPage   = guide + "configuration-guide/coreadmin-api.html#"
	docValuesPage   = guide + "indexing-guide/docvalues.html#"
	ensemblePage    = guide + "deployment-guide/zookeeper-ensemble.html#"
	jvmPage         = guide + "deployment-guide/jvm-settings.html#"
	mergingPage     = guide + "configuration-guide/index-segments-merging.html#"
	productionPage  = guide + "deployment-guide/taking-solr-to-production.html#"
	recoveryPage    = guide + "deployment-guide/solrcloud-recoveries-and-write-tolerance.html#"
	replicationPage = guide + "deployment-guide/user-managed-index-replication.html#"
	rulesPage       = guide + "deployment-guide/rule-based-authorization-plugin.html#"
	securingPage    = guide + "deployment-guide/securing-solr.html#"
	shardsPage      = guide + "deployment-guide/solrcloud-shards-indexing.html#"
	upgradingPage   = guide + "deployment-guide/upgrading-a-solr-cluster.html#"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

func lasting(d time.Duration) string { return render.Millis(d.Milliseconds()) }

func share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

func percent(part, whole int64) string { return render.Percent(share(part, whole)) }

// maxNamed is how many things a sentence names.
const maxNamed = 12

func listed(names []string) string { return render.List(names, maxNamed) }

// call is a command that calls Solr's API, with parameters that are given as names and values in turn. It is safe to paste
// into a shell, whatever names Solr has reported.
func call(address, path string, params ...string) string {
	var pairs []string
	for i := 0; i < len(params); i += 2 {
		pairs = append(pairs, params[i]+"="+strings.ReplaceAll(url.QueryEscape(params[i+1]), "%2C", ","))
	}
	unquoted := strings.NewReplacer("'", "%27", "`", "%60").Replace(address + "/" + path)
	return fmt.Sprintf("`curl '%s?%s'`", unquoted, strings.Join(pairs, "&"))
}

func collectionsCall(s *snapshot.Snapshot, action string, params ...string) string {
	return call(s.URL, "admin/collections", append([]string{"action", action}, params...)...)
}

func (s shard) call(action string, params ...string) string {
	return collectionsCall(s.in, action, append([]string{"collection", s.collection, "shard", s.name}, params...)...)
}

func (c core) call(handler string, params ...string) string {
	return call(c.node.URL, url.PathEscape(c.Name)+"/"+handler, params...)
}

// setHeap says how to give the node a heap of some GiB.
func (n node) setHeap(gibibytes int64) string {
	if n.in.Managed != "" {
		return fmt.Sprintf("Set `solr.heap: %dGiB` in helio.yaml, and run `helio start %s`", gibibytes, n.in.Managed)
	}
	return fmt.Sprintf("Set `SOLR_HEAP=%dg` in solr.in.sh or in the container's environment, and restart the node", gibibytes)
}

// addOption says how to give the node's JVM an option.
func (n node) addOption(option string) string {
	if n.in.Managed != "" {
		return fmt.Sprintf("Add `%s` to `solr.java_options` in helio.yaml, and run `helio start %s`", option, n.in.Managed)
	}
	return fmt.Sprintf("Add `%s` to `SOLR_OPTS` in solr.in.sh, and restart the node", option)
}

// inConfig says how to make a change to solrconfig.xml.
func inConfig(parent, xml string) string {
	return fmt.Sprintf("In solrconfig.xml, under `<%s>`, set `%s`, and reload", parent, xml)
}
