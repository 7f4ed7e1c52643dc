package rollout

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/parallel"
	"helioscope/platform/service"
	"helioscope/platform/solrapi"
)

const answerTimeout = 10 * time.Second

// Group is the servers of one cluster, which stand in for each other.
type Group interface {
	// Observe reads what each server does now. What cannot be read is part of the State.
	Observe(ctx context.Context) State
}

type ensembleGroup []service.Service

// NewEnsembleGroup returns the Group of a ZooKeeper ensemble.
func NewEnsembleGroup(_ *cluster.Cluster, servers []service.Service) Group {
	return ensembleGroup(servers)
}

// Observe asks each server for its mode, by way of its readiness check.
func (g ensembleGroup) Observe(ctx context.Context) State {
	modes := parallel.Map(g, func(server service.Service) Mode {
		leads := server.Ready
		leads.Expect += "leader"
		switch {
		case leads.Run(ctx) == nil:
			return Leader
		case server.Ready.Run(ctx) == nil:
			return Follower
		}
		return Outside
	})
	ensemble := Ensemble{}
	for i, server := range g {
		ensemble[server.Site.Name] = modes[i]
	}
	return ensemble
}

type solrGroup struct {
	access solrapi.Access
	dial   cluster.Dial
	// urls has each node's base address, by its member's name.
	urls map[string]string
}

// NewSolrGroup returns the Group of a SolrCloud cluster, which must have a node.
func NewSolrGroup(c *cluster.Cluster, nodes []service.Service) Group {
	urls := map[string]string{}
	for _, node := range nodes {
		urls[node.Site.Name] = node.Ready.SolrURL
	}
	return solrGroup{nodes[0].Ready.Access, c.Dial, urls}
}

// newClient keeps no connection open, because the nodes come and go during a roll.
func (g solrGroup) newClient() *solrapi.Client {
	client := g.access.Client(slices.Sorted(maps.Values(g.urls))...)
	client.Transport.DialContext, client.Transport.DisableKeepAlives = g.dial, true
	return client
}

// Observe asks every node, because what ZooKeeper says of a node can be out of date.
func (g solrGroup) Observe(ctx context.Context) State {
	client := g.newClient()
	survey := client.Survey(ctx, answerTimeout, solrapi.Survey{})
	if !survey.Fresh {
		return Solr{}
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	overseer, err := client.Overseer(ctx)
	state := solrOf(survey, overseer, g.urls)
	state.OverseerKnown = err == nil
	return state
}

func solrOf(survey solrapi.Survey, overseer string, urls map[string]string) Solr {
	names := map[string]string{}
	for member, address := range urls {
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
				if condition == Down && !survey.Answered[replica.BaseURL] {
					published := survey.Published().Collections[collection].Shards[name].Replicas[key]
					if survey.Active(published) {
						condition = Silent
					}
				}
				shard.Replicas = append(shard.Replicas, Replica{
					Core: replica.Core, Node: nameOf(replica.NodeName), Condition: condition,
					Leader: replica.Leader == "true", Pull: replica.Type == "PULL",
				})
			}
			state.Shards = append(state.Shards, shard)
		}
	}
	return state
}
