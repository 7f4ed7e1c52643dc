package workload

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/murmur3"

	"helioscope/platform/solrapi"
)

// Shard is where some of the ids belong.
type Shard struct {
	Name   string
	Leader solrapi.Replica
	// Replicas includes the leader.
	Replicas []solrapi.Replica

	least, most int32
}

// Router places ids as Solr's compositeId router does.
type Router []Shard

// NewRouter reads a collection's layout.
func NewRouter(collection solrapi.Collection) (router Router, _ error) {
	for _, name := range slices.Sorted(maps.Keys(collection.Shards)) {
		state := collection.Shards[name]
		var least, most uint32
		if _, err := fmt.Sscanf(state.Range, "%x-%x", &least, &most); err != nil {
			return nil, fmt.Errorf("%s has the hash range %q: %w", name, state.Range, err)
		}
		shard := Shard{Name: name, least: int32(least), most: int32(most), Replicas: slices.Collect(maps.Values(state.Replicas))}
		leader := slices.IndexFunc(shard.Replicas, func(replica solrapi.Replica) bool { return replica.Leader == "true" })
		if leader < 0 {
			return nil, fmt.Errorf("%s has no leader; `helio status` shows whether a node is down", name)
		}
		shard.Leader = shard.Replicas[leader]
		router = append(router, shard)
	}
	return router, nil
}

// Place is the index of an id's shard.
func (r Router) Place(id string) int {
	hash := int32(hashOf(id))
	return max(0, slices.IndexFunc(r, func(shard Shard) bool { return shard.least <= hash && hash <= shard.most }))
}

// hashOf takes the top bits from the prefixes of "tenant!id" and "app!user!id". "tenant/4!id" says how many.
func hashOf(id string) (hash uint32) {
	if !strings.Contains(id, "!") {
		return murmur3.StringSum32(id)
	}
	parts, rest := strings.SplitN(id, "!", 3), ^uint32(0)
	for _, prefix := range parts[:len(parts)-1] {
		bits := 16 / (len(parts) - 1)
		key, given, found := strings.Cut(prefix, "/")
		if found && key != "" {
			count, _ := strconv.ParseUint(given, 10, 6)
			prefix, bits = key, int(count)
		}
		hash |= murmur3.StringSum32(prefix) & (rest &^ (rest >> bits))
		rest >>= bits
	}
	return hash | murmur3.StringSum32(parts[len(parts)-1])&rest
}
