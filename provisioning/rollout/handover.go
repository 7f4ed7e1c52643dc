package rollout

import (
	"context"
	"fmt"
	"time"

	"helioscope/platform/delay"
	"helioscope/platform/solrapi"
)

const (
	handoverPollInterval = 250 * time.Millisecond
	// clientCatchUp is how long clients get to learn of the new leaders.
	clientCatchUp = 3 * time.Second
)

// candidate is a node's active replica of a shard that another node could lead.
type candidate struct {
	collection, shard, replica string
}

type elections interface {
	State(ctx context.Context) (solrapi.State, error)
	Resign(ctx context.Context, collection, shard, name string, replica solrapi.Replica) error
}

// HandOver passes the lead of a node's shards to other nodes, while it still forwards the updates that reach it.
// That spares clients, which send updates straight to a leader and do not try another node when it has stopped.
func (g solrGroup) HandOver(ctx context.Context, server string) error {
	ctx, cancel := context.WithTimeout(ctx, electionTimeout)
	defer cancel()
	return handOver(ctx, g.newClient(), g.urls[server])
}

// handOver returns when other nodes have led the node's shards both before and after a wait of clientCatchUp.
// It waits even if the node leads nothing, because a command that was killed may have made it resign a moment ago.
func handOver(ctx context.Context, solr elections, node string) error {
	candidates, resigned := map[candidate]bool{}, map[candidate]bool{}
	wasSettled := false
	for {
		state, err := solr.State(ctx)
		if err != nil {
			return err
		}
		for _, c := range candidatesOn(state, node) {
			candidates[c] = true
		}
		settled := true
		for c := range candidates {
			shard := state.Collections[c.collection].Shards[c.shard]
			replica := shard.Replicas[c.replica]
			leads := replica.Leader == "true"
			settled = settled && !leads && state.ShardHealth(shard) != solrapi.Leaderless
			// A second replica on the same node may win, and then resigns in its turn.
			if leads && !resigned[c] {
				if err := solr.Resign(ctx, c.collection, c.shard, c.replica, replica); err != nil {
					return err
				}
			}
			resigned[c] = leads
		}
		if len(candidates) == 0 || settled && wasSettled {
			return nil
		}
		wait := handoverPollInterval
		wasSettled = settled
		if settled {
			wait = clientCatchUp
		}
		if !delay.For(ctx, wait) {
			return fmt.Errorf("the elections have not ended: %w", ctx.Err())
		}
	}
}

func candidatesOn(state solrapi.State, node string) (candidates []candidate) {
	for collectionName, collection := range state.Collections {
		for shardName, shard := range collection.Shards {
			var own []candidate
			hasSuccessor := false
			for name, replica := range shard.Replicas {
				switch {
				case !state.Active(replica) || replica.Type == "PULL":
				case replica.BaseURL != node:
					hasSuccessor = true
				default:
					own = append(own, candidate{collectionName, shardName, name})
				}
			}
			if hasSuccessor && shard.State == "active" {
				candidates = append(candidates, own...)
			}
		}
	}
	return candidates
}
