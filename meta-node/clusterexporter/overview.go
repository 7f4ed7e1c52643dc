package clusterexporter

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"helioscope/platform/httpapi"
	"helioscope/platform/solrapi"
)

// OverviewPath serves an Overview.
const OverviewPath = "/api/v1/clusters"

const overviewTimeout = 3 * time.Second

// Overview is the fleet as it stands now. Its lists are in order of name.
type Overview struct {
	Clusters  []ClusterHealth  `json:"clusters"`
	Ensembles []EnsembleHealth `json:"ensembles"`
}

// ClusterHealth is one Solr cluster.
type ClusterHealth struct {
	Name    string         `json:"name"`
	Version string         `json:"version"`
	Health  solrapi.Health `json:"health"`
	// Stale says that no node could give the cluster's state, so that its layout is the last that one gave.
	Stale       bool                       `json:"stale"`
	Nodes       []NodeHealth               `json:"nodes"`
	Collections []solrapi.CollectionHealth `json:"collections"`
}

// NodeHealth is a Solr node, whose State is up, down or disconnected, or a ZooKeeper server, whose State is its role or down.
type NodeHealth struct {
	Name  string `json:"name"`
	Host  string `json:"host"`
	State string `json:"state"`
}

// EnsembleHealth is one ZooKeeper ensemble.
type EnsembleHealth struct {
	Name    string         `json:"name"`
	Health  solrapi.Health `json:"health"`
	Servers []NodeHealth   `json:"servers"`
}

func (e *exporter) serveOverview(w http.ResponseWriter, r *http.Request) {
	fleet, err := readFleet(e.FleetFile)
	if err != nil {
		httpapi.Fail(w, http.StatusInternalServerError, err)
		return
	}
	ctx := r.Context()
	all := Overview{make([]ClusterHealth, len(fleet.Solr)), make([]EnsembleHealth, len(fleet.ZooKeeper))}
	var asking sync.WaitGroup
	for i, name := range slices.Sorted(maps.Keys(fleet.Solr)) {
		asking.Go(func() {
			all.Clusters[i] = clusterHealth(name, fleet.Solr[name], e.solr.survey(ctx, name, fleet.Solr[name], overviewTimeout))
		})
	}
	for i, name := range slices.Sorted(maps.Keys(fleet.ZooKeeper)) {
		asking.Go(func() { all.Ensembles[i] = ensembleHealth(ctx, name, fleet) })
	}
	asking.Wait()
	httpapi.Reply(w, http.StatusOK, all)
}

func clusterHealth(name string, cluster SolrCluster, survey solrapi.Survey) ClusterHealth {
	c := ClusterHealth{
		Name: name, Version: cluster.Version, Health: solrapi.Healthy, Stale: !survey.Fresh,
		Nodes: []NodeHealth{}, Collections: []solrapi.CollectionHealth{},
	}
	for _, node := range cluster.Nodes {
		state := "up"
		if !survey.Answered[node.Address] {
			state = "down"
		} else if !survey.Fresh || !slices.Contains(survey.LiveNodes, node.Name) {
			state = "disconnected"
		}
		c.Nodes = append(c.Nodes, NodeHealth{node.Name, node.Host, state})
		if state != "up" {
			c.Health = solrapi.Degraded
		}
	}
	if len(survey.Answered) == 0 {
		c.Health = solrapi.Down
	}
	for _, name := range slices.Sorted(maps.Keys(survey.Collections)) {
		c.Collections = append(c.Collections, survey.Report(name, nil))
		c.Health = solrapi.Worse(c.Health, survey.Health(name))
	}
	return c
}

func ensembleHealth(ctx context.Context, name string, fleet Fleet) EnsembleHealth {
	e := EnsembleHealth{Name: name, Health: solrapi.Down, Servers: []NodeHealth{}}
	found, err := askEnsemble(ctx, fleet, name, overviewTimeout)
	if err != nil {
		return e
	}
	for _, m := range found.members {
		e.Servers = append(e.Servers, NodeHealth{m.Name, m.Host, cmp.Or(m.role(), "down")})
	}
	if found.hasQuorum && found.serving == len(found.members) {
		e.Health = solrapi.Healthy
	} else if found.hasQuorum {
		e.Health = solrapi.Degraded
	}
	return e
}
