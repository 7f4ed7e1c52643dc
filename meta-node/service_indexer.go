package metanode

import (
	"fmt"
	"net/http"
	"time"

	"helioscope/pipelines/indexer"
	"helioscope/platform/cluster"
	"helioscope/platform/httpapi"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
)

const (
	ingestTokenSecret = "ingest_token"
	// firstIndexer does the housekeeping, and takes imports and what the gateway passes on.
	firstIndexer = "indexer-1"
)

var indexerPart = part{rank: 30, members: func(_ *cluster.Cluster, s settings.Settings) (members []lifecycle.Blueprint) {
	for i := 1; i <= s.Indexers; i++ {
		members = append(members, lifecycle.Blueprint{
			Name: indexerName(i), Service: "indexer", Ports: httpPort(8420), Secrets: []string{ingestTokenSecret}, Describe: describeIndexer,
		})
	}
	return members
}}

func indexerName(number int) string { return fmt.Sprintf("indexer-%d", number) }

func describeIndexer(env lifecycle.Environment, site service.Site) (service.Service, error) {
	meta := env.Cluster
	svc := service.HelioServer(site, indexer.Config{
		Listen: site.Listen("http"), Token: meta.Secrets[ingestTokenSecret], Store: StoreConfig(meta, env.Settings),
		Broker: ConsumerAccount(meta), Direct: env.Settings.Route != logstashRoute, Housekeeping: site.Name == firstIndexer,
	})
	svc.After = []string{"rabbitmq", "store"}
	svc.StartTimeout = 3 * time.Minute
	// Little is live between batches, so collecting seldom saves CPU, and the limit keeps memory flat.
	svc.Env = map[string]string{"GOGC": "400", "GOMEMLIMIT": "100MiB"}
	return svc, nil
}

// Indexer is a client of a meta node's first indexer.
func Indexer(meta *cluster.Cluster) indexer.Client {
	return indexer.Client{Client: httpapi.Client{
		Name: "the indexer of " + meta.Name, URL: meta.Member(firstIndexer).URL(), Token: meta.Secrets[ingestTokenSecret], Transport: &http.Transport{DialContext: meta.Dial},
	}}
}
