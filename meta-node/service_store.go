package metanode

import (
	_ "embed"
	"time"

	"helioscope/pipelines/store"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

//go:embed store-log4j2.xml
var storeLog4j []byte

// storeVersion is recorded with each meta node, because a later Solr may not read an old index.
const storeVersion = "9.10.1"

func storeMembers(_ *cluster.Cluster, s settings.Settings) []lifecycle.Blueprint {
	return onlyIf(len(s.StoreURLs) == 0, lifecycle.Blueprint{
		Name: "store", Ports: map[string]int{"http": 8900, "zookeeper": 9900}, Describe: describeStore,
	})
}

func describeStore(env lifecycle.Environment, site service.Site) (service.Service, error) {
	const log4jFile = "data/log4j2-store.xml"
	node := fleet.SolrNode{
		Version: env.Cluster.SolrVersion, Heap: env.Settings.StoreHeap,
		// Its ZooKeeper is in the same JVM and pauses with it, so a short session is safe. That brings it back sooner after a crash.
		SessionTimeout: 10 * time.Second,
		Addons: []service.Addon{{
			Files: []service.File{{Name: log4jFile, Content: storeLog4j}}, Log4jConfigs: []string{site.Path(log4jFile)},
			JavaOptions: storeJavaOptions(env.Settings.StoreHeap),
		}},
	}
	// A Solr that starts on a full disk stays up without its cores.
	return service.DiskGuard{StartAbove: 64e6}.Wrap(node.Describe(site)), nil
}

func storeJavaOptions(heap uint64) []string {
	// Solr reads this for each document, and twice if it is unset. The security manager walks the stack each time.
	options := []string{"-Dsolr.solrj.javabin.readMapAsNamedList=false"}
	// The parallel collector costs less CPU than G1, and on a small heap its pauses stay well within the session.
	if heap <= 2<<30 {
		options = append(options, "-XX:-UseG1GC", "-XX:+UseParallelGC")
	}
	return options
}

// StoreConfig says where a meta node's store is: its own Solr, or the external one of the settings.
func StoreConfig(meta *cluster.Cluster, s settings.Settings) store.Config {
	config := store.Config{URLs: []string{meta.Member("store").URL() + "/solr"}, Shards: 1, Replicas: 1}
	if len(s.StoreURLs) > 0 {
		config = store.Config{
			URLs: s.StoreURLs, Username: s.StoreUsername, PasswordFile: s.StorePasswordFile, CAFile: s.StoreCAFile,
			Shards: s.StoreShards, Replicas: s.StoreReplicas,
		}
	}
	config.RetentionDays, config.MaxSize = s.StoreRetentionDays, budgetOf(meta, s).store
	config.OwnDisk = len(s.StoreURLs) == 0
	config.HardLimit = config.OwnDisk && s.StoreMaxSize == 0
	config.Unordered = s.Indexers > 1 || s.Route == logstashRoute
	return config
}
