package indexer

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-faster/jx"

	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store/writing"
)

// Retire logs an operator's action for each node, from which the ledger learns that it is gone for good.
func (c Client) Retire(ctx context.Context, nodes []ledger.Node, operator string) error {
	var body jx.Writer
	for _, node := range nodes {
		// The retirement must come after the node's last heartbeat, even if the meta node's clock is ahead of this one.
		at := time.Now()
		if at.Before(node.LastHeard) {
			at = node.LastHeard
		}
		e := event.Event{
			ID: "action" + strings.ToLower(rand.Text()), Time: at, Cluster: node.Cluster, Host: node.Host, Node: node.Node,
			Origin: "meta", Source: "other", Level: "INFO", Logger: "helio.action", Kind: "action",
			Message: fmt.Sprintf("%s %s on %s by %s: succeeded", ledger.RetireAction, node.Name(), node.Cluster, operator),
			Extra: []event.Field{
				event.TextField("operator", operator),
				event.TextField("action", ledger.RetireAction),
				event.TextField("outcome", "succeeded"),
			},
		}
		e.Write(&body)
	}
	var written writing.Written
	if err := c.Post(ctx, IngestPath, bytes.NewReader(body.Buf), &written); err != nil {
		return err
	}
	if written.Rejected > 0 {
		return errors.New("the indexer rejected the retirement; `helio logs rejected` says why")
	}
	return nil
}
