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

// Shard is one shard of a collection, with its range of hashes.
type Shard struct {
	Leader solrapi.Replica
	// Replicas includes the leader.
	Replicas []solrapi.Replica

	minHash, maxHash int32
}

// Router places ids as Solr's compositeId router does.
type Router []Shard

// NewRouter reads a collection's layout.
func NewRouter(collection solrapi.Collection) (router Router, _ error) {
	for _, name := range slices.Sorted(maps.Keys(collection.Shards)) {
		state := collection.Shards[name]
		var low, high uint32
		if _, err := fmt.Sscanf(state.Range, "%x-%x", &low, &high); err != nil {
			return nil, fmt.Errorf("%s has the hash range %q: %w", name, state.Range, err)
		}
		shard := Shard{minHash: int32(low), maxHash: int32(high), Replicas: slices.Collect(maps.Values(state.Replicas))}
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
	return max(0, slices.IndexFunc(r, func(shard Shard) bool { return shard.minHash <= hash && hash <= shard.maxHash }))
}

// hashOf is Solr's hash of an id. In "tenant!id" and "app!user!id" the top 16 bits come from the prefixes, and "tenant/4!id"
// says how many bits a prefix gives.
func hashOf(id string) (hash uint32) {
	if !strings.Contains(id, "!") {
		return murmur3.StringSum32(id)
	}
	segments := strings.SplitN(id, "!", 3)
	last := len(segments) - 1
	// free has the bits that no prefix has taken yet.
	free := ^uint32(0)
	for _, prefix := range segments[:last] {
		bits := 16 / last
		key, given, found := strings.Cut(prefix, "/")
		if found && key != "" {
			count, _ := strconv.ParseUint(given, 10, 6)
			prefix, bits = key, int(count)
		}
		hash |= murmur3.StringSum32(prefix) & (free &^ (free >> bits))
		free >>= bits
	}
	return hash | murmur3.StringSum32(segments[last])&free
}
