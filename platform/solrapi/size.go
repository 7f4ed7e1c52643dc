package solrapi

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
)

// IndexSize is the bytes of one copy of a collection's index, as its leaders report them.
func (c *Client) IndexSize(ctx context.Context, collection string) (uint64, error) {
	var reply map[string]json.RawMessage
	if err := c.admin(ctx, "COLSTATUS", url.Values{"collection": {collection}, "coreInfo": {"true"}}, &reply); err != nil {
		return 0, err
	}
	var status struct {
		Shards map[string]struct {
			Leader struct {
				SegInfos struct {
					Info struct{ Core struct{ SizeInGB float64 } }
				}
			}
		}
	}
	if err := json.Unmarshal(reply[collection], &status); err != nil {
		return 0, fmt.Errorf("read the size of %s: %w", collection, err)
	}
	var size float64
	for _, shard := range status.Shards {
		size += shard.Leader.SegInfos.Info.Core.SizeInGB * (1 << 30)
	}
	return uint64(size), nil
}

// DiskSpace is the size of the file system that holds a Solr 9 node's cores, and how much of it is free.
func (c *Client) DiskSpace(ctx context.Context) (total, free uint64, err error) {
	const totalKey, freeKey = "solr.node:CONTAINER.fs.totalSpace", "solr.node:CONTAINER.fs.usableSpace"
	var reply struct{ Metrics map[string]uint64 }
	if err := c.Do(ctx, Request{Path: "admin/metrics", Params: url.Values{"key": {totalKey, freeKey}}}, &reply); err != nil {
		return 0, 0, err
	}
	return reply.Metrics[totalKey], reply.Metrics[freeKey], nil
}
