package solrapi

import (
	"context"
	"net/url"
)

// Overseer names the node that changes the cluster's state. It is "" where every node does that for itself.
func (c *Client) Overseer(ctx context.Context) (string, error) {
	var reply struct{ Leader string }
	err := c.admin(ctx, "OVERSEERSTATUS", url.Values{}, &reply)
	return reply.Leader, err
}

// Resign sends a shard's leader to the back of its election's queue, as REBALANCELEADERS does for a whole collection.
func (c *Client) Resign(ctx context.Context, collection, shard, name string, replica Replica) error {
	return c.With(replica.BaseURL).Do(ctx, Request{Path: "admin/cores", Params: url.Values{
		"action": {"REJOINLEADERELECTION"}, "rejoinAtHead": {"false"},
		"collection": {collection}, "shard": {shard}, "core_node_name": {name}, "core": {replica.Core}, "node_name": {replica.NodeName},
	}}, nil)
}
