package metanode

import (
	"bytes"
	"context"

	"helioscope/pipelines/indexer"
	"helioscope/platform/cluster"
)

// Ingest posts events to a meta node's indexer.
func Ingest(ctx context.Context, meta *cluster.Cluster, events []byte) error {
	client := Indexer(meta)
	defer client.Transport.CloseIdleConnections()
	return client.Post(ctx, indexer.IngestPath, bytes.NewReader(events), nil)
}
