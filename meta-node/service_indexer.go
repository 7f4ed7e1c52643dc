package metanode

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"helioscope/pipelines/indexer"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/lifecycle"
)

const (
	ingestTokenSecret = "ingest_token"
	// firstIndexer does the housekeeping, and takes imports and what the gateway passes on.
	firstIndexer = "indexer-1"
)

func indexerMembers(_ *cluster.Cluster, s settings.Settings) (members []lifecycle.Blueprint) {
	for i := 1; i <= s.Indexers; i++ {
		members = append(members, lifecycle.Blueprint{
			Name: indexerName(i), Service: "indexer", Ports: httpPort(8420), Secrets: []string{ingestTokenSecret},
			Describe: describeIndexer,
		})
	}
	return members
}

func indexerName(number int) string { return fmt.Sprintf("indexer-%d", number) }

func describeIndexer(env lifecycle.Environment, site service.Site) (service.Service, error) {
	meta := env.Cluster
	svc := service.HelioServer(site, indexer.Config{
		Listen: site.Listen("http"), Token: meta.Secrets[ingestTokenSecret], Store: StoreConfig(meta, env.Settings),
		Broker: ConsumerAccount(meta), Direct: env.Settings.Route != logstashRoute, Housekeeping: site.Name == firstIndexer,
	})
	svc.After = []string{"rabbitmq", "store"}
	svc.StartTimeout = 3 * time.Minute
	// Little memory is live between batches, so rare collections save CPU. The limit keeps the heap from growing.
	svc.Env = map[string]string{"GOGC": "400", "GOMEMLIMIT": "100MiB"}
	return svc, nil
}

// Indexer is a client of a meta node's first indexer.
func Indexer(meta *cluster.Cluster) indexer.Client {
	client := MemberClient(meta, firstIndexer, "indexer")
	client.Token = meta.Secrets[ingestTokenSecret]
	return indexer.Client{Client: client}
}

// Ingest posts events to a meta node's indexer.
func Ingest(ctx context.Context, meta *cluster.Cluster, events []byte) error {
	client := Indexer(meta)
	defer client.Transport.CloseIdleConnections()
	return client.Post(ctx, indexer.IngestPath, bytes.NewReader(events), nil)
}
