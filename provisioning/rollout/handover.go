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
	// clientsLearn is the time that clients get to hear of the new leaders.
	clientsLearn = 3 * time.Second
)

// seat is a node's active replica of a shard that another node could lead.
type seat struct {
	collection, shard, replica string
}

type elections interface {
	State(ctx context.Context) (solrapi.State, error)
	Resign(ctx context.Context, collection, shard, name string, replica solrapi.Replica) error
}

// HandOver passes the lead of a node's shards to other nodes, while it still forwards the updates that reach it.
// Clients send updates straight to a leader, and do not try another node when that has stopped.
func HandOver(ctx context.Context, solr *solrapi.Client, node string) error {
	ctx, cancel := context.WithTimeout(ctx, electionPatience)
	defer cancel()
	return handOver(ctx, solr, node, func(wait time.Duration) error {
		if !delay.For(ctx, wait) {
			return fmt.Errorf("the elections have not ended: %w", ctx.Err())
		}
		return nil
	})
}

// handOver ends when others have led both before and after clientsLearn. It waits for a node that leads nothing too,
// as that may have resigned a moment ago, for a command that was killed.
func handOver(ctx context.Context, solr elections, node string, pause func(time.Duration) error) error {
	seats, resigned := map[seat]bool{}, map[seat]bool{}
	for learned := false; ; {
		state, err := solr.State(ctx)
		if err != nil {
			return err
		}
		for _, s := range seatsOf(state, node) {
			seats[s] = true
		}
		settled := true
		for s := range seats {
			shard := state.Collections[s.collection].Shards[s.shard]
			replica := shard.Replicas[s.replica]
			leads := replica.Leader == "true"
			settled = settled && !leads && state.ShardHealth(shard) != solrapi.Leaderless
			// A second replica on the same node may win, and then resigns in its turn.
			if leads && !resigned[s] {
				if err := solr.Resign(ctx, s.collection, s.shard, s.replica, replica); err != nil {
					return err
				}
			}
			resigned[s] = leads
		}
		if len(seats) == 0 || settled && learned {
			return nil
		}
		wait := handoverPollInterval
		learned = settled
		if learned {
			wait = clientsLearn
		}
		if err := pause(wait); err != nil {
			return err
		}
	}
}

func seatsOf(state solrapi.State, node string) (seats []seat) {
	for collectionName, collection := range state.Collections {
		for shardName, shard := range collection.Shards {
			var own []seat
			heir := false
			for name, replica := range shard.Replicas {
				switch {
				case !state.Active(replica) || replica.Type == "PULL":
				case replica.BaseURL != node:
					heir = true
				default:
					own = append(own, seat{collectionName, shardName, name})
				}
			}
			if heir && shard.State == "active" {
				seats = append(seats, own...)
			}
		}
	}
	return seats
}
