package solrapi

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// IDFilter is the parameters of a query for the documents with some ids, whatever characters those have.
func IDFilter(ids []string) url.Values {
	// Solr splits the list at the separator and knows no escape.
	separator := ","
	if slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(id, separator) }) {
		separator = rand.Text()
	}
	return url.Values{
		"q":         {"{!terms f=id separator=$separator v=$wanted}"},
		"separator": {separator},
		// Solr reads a parameter named "ids" as one of its own.
		"wanted": {strings.Join(ids, separator)},
	}
}

// CommitAndCount makes a hard commit on each shard of a collection, and returns how many of the ids the commits hold.
// It goes to each leader in turn, because a node that passes a commit on answers 200 even if it fails elsewhere.
func (c *Client) CommitAndCount(ctx context.Context, collection Collection, ids []string) (int, error) {
	commit := url.Values{"commit": {"true"}, "commit_end_point": {"leaders"}}
	query := IDFilter(ids)
	query.Set("distrib", "false")
	total := 0
	for name, shard := range collection.Shards {
		if shard.State != "active" {
			continue
		}
		leader, elected := shard.leader()
		if !elected {
			return 0, fmt.Errorf("%s has no leader", name)
		}
		node := c.nodeOf(leader)
		if err := node.Update(ctx, leader.Core, commit, []any{}); err != nil {
			return 0, err
		}
		count, err := node.Count(ctx, leader.Core, query)
		if err != nil {
			return 0, err
		}
		total += count
	}
	return total, nil
}

func (s Shard) leader() (Replica, bool) {
	for _, replica := range s.Replicas {
		if replica.Leader == "true" {
			return replica, true
		}
	}
	return Replica{}, false
}

// nodeOf is a client of a replica's node. If that is not among the client's own, any of those passes the request on.
func (c *Client) nodeOf(replica Replica) *Client {
	if slices.Contains(c.nodes, replica.BaseURL) {
		return c.With(replica.BaseURL)
	}
	return c
}
