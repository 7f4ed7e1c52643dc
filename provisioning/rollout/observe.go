package rollout

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"helioscope/platform/service"
	"helioscope/platform/solrapi"
)

const answerPatience = 10 * time.Second

// ObserveEnsemble asks each server for its mode, by way of its readiness check.
func ObserveEnsemble(ctx context.Context, servers []service.Service) Ensemble {
	modes := make([]Mode, len(servers))
	var asking sync.WaitGroup
	for i, server := range servers {
		asking.Go(func() {
			leads := server.Ready
			leads.Expect += "leader"
			if leads.Run(ctx) == nil {
				modes[i] = Leader
			} else if server.Ready.Run(ctx) == nil {
				modes[i] = Follower
			}
		})
	}
	asking.Wait()
	ensemble := Ensemble{}
	for i, server := range servers {
		ensemble[server.Site.Name] = modes[i]
	}
	return ensemble
}

// ObserveSolr reads a cluster's true state. members has the name for each of the client's nodes, by its address.
func ObserveSolr(ctx context.Context, solr *solrapi.Client, members map[string]string) Solr {
	survey := solr.Survey(ctx, answerPatience, solrapi.Survey{})
	if !survey.Fresh {
		return Solr{}
	}
	asking, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	overseer, err := solr.Overseer(asking)
	state := solrOf(survey, overseer, members)
	state.OverseerKnown = err == nil
	return state
}

func solrOf(survey solrapi.Survey, overseer string, members map[string]string) Solr {
	names := map[string]string{}
	for address, member := range members {
		// Solr calls the node at http://host:8983/solr "host:8983_solr".
		_, bare, _ := strings.Cut(address, "://")
		names[strings.Replace(bare, "/", "_", 1)] = member
	}
	nameOf := func(node string) string { return cmp.Or(names[node], node) }
	state := Solr{Known: true, Live: map[string]bool{}, Overseer: nameOf(overseer)}
	for _, node := range survey.LiveNodes {
		state.Live[nameOf(node)] = true
	}
	for _, collection := range slices.Sorted(maps.Keys(survey.Collections)) {
		shards := survey.Collections[collection].Shards
		for _, name := range slices.Sorted(maps.Keys(shards)) {
			if shards[name].State != "active" {
				continue
			}
			shard := Shard{Name: collection + "/" + name}
			for _, key := range slices.Sorted(maps.Keys(shards[name].Replicas)) {
				replica := shards[name].Replicas[key]
				condition := map[string]Condition{"active": Active, "recovering": Recovering}[replica.State]
				if condition == Down && !survey.Answered[replica.BaseURL] && survey.Active(survey.Published().Collections[collection].Shards[name].Replicas[key]) {
					condition = Silent
				}
				shard.Replicas = append(shard.Replicas, Replica{
					Core: replica.Core, Node: nameOf(replica.NodeName), Condition: condition, Leader: replica.Leader == "true", Pull: replica.Type == "PULL",
				})
			}
			state.Shards = append(state.Shards, shard)
		}
	}
	return state
}
