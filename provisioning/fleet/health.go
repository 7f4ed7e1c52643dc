package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
)

// Health asks every node about one collection or, given no name, about all.
func Health(ctx context.Context, c *cluster.Cluster, name string) ([]solrapi.CollectionHealth, error) {
	solr := Client(c)
	survey := solr.Survey(ctx, 10*time.Second, solrapi.Survey{})
	if !survey.Fresh {
		// A survey does not say why it failed, so one more request gets the error.
		asking, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		_, err := solr.State(asking)
		return nil, cmp.Or(err, solrapi.ErrNoAnswer)
	}
	members := map[string]string{}
	for _, node := range c.MembersOf("solr") {
		members[nodeURL(node)] = node.Name
	}
	all := []solrapi.CollectionHealth{}
	for _, collection := range slices.Sorted(maps.Keys(survey.Collections)) {
		if name == "" || name == collection {
			all = append(all, survey.Report(collection, members))
		}
	}
	if name != "" && len(all) == 0 {
		return nil, fmt.Errorf("%s has no collection %s; `helio collection list %[1]s` shows the ones it has", c.Name, name)
	}
	return all, nil
}
