// Package demo is a whole local stack with something going on in it, made of the same steps as the commands.
package demo

import (
	"context"
	"fmt"
	"net/url"
	"time"

	metanode "helioscope/meta-node"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// The names of the demo's clusters and of its collection.
const (
	MetaName      = "meta"
	ZooKeeperName = "zk"
	SolrName      = "demo"
	Collection    = "products"
)

// Stack is the demo's clusters.
type Stack struct {
	Meta, ZooKeeper, Solr *cluster.Cluster
}

// Clusters lists them.
func (s Stack) Clusters() []*cluster.Cluster {
	return []*cluster.Cluster{s.Meta, s.ZooKeeper, s.Solr}
}

// Start creates the demo, or finishes or confirms it.
func Start(ctx context.Context, m *lifecycle.Manager) (stack Stack, err error) {
	stack.Meta, err = metanode.Define(ctx, m, cluster.Cluster{Name: MetaName})
	if err != nil {
		return stack, err
	}
	stack.ZooKeeper, stack.Solr, err = DefineFleet(ctx, m, cluster.Cluster{})
	if err != nil {
		return stack, err
	}
	if err := m.Start(ctx, stack.Clusters()...); err != nil {
		return stack, err
	}
	if err := Load(ctx, m); err != nil || stack.Solr.DemoTraffic {
		return stack, err
	}
	stack.Solr.DemoTraffic = true
	return stack, m.Start(ctx, stack.Solr)
}

// DefineFleet records the demo's ensemble, and its Solr cluster with whatever wanted adds.
func DefineFleet(ctx context.Context, m *lifecycle.Manager, wanted cluster.Cluster) (ensemble, solr *cluster.Cluster, err error) {
	ensemble, err = fleet.DefineZooKeeper(ctx, m, cluster.Cluster{Name: ZooKeeperName, Provider: wanted.Provider})
	if err != nil {
		return nil, nil, err
	}
	wanted.Name, wanted.ZooKeeper, wanted.Meta = SolrName, ZooKeeperName, MetaName
	solr, err = fleet.DefineSolr(ctx, m, wanted)
	return ensemble, solr, err
}

// Load gives the demo's running cluster its collection and documents, if it lacks them.
func Load(ctx context.Context, m *lifecycle.Manager) error {
	c, err := m.Home.LoadAs(cluster.Solr, SolrName)
	if err != nil {
		return err
	}
	return m.Report.During(fmt.Sprintf("Loading %d documents into %s", productCount, Collection), func() error {
		if err := fleet.CreateCollection(ctx, m, c, fleet.NewCollection{Name: Collection, Shards: 2, Replicas: 2}); err != nil {
			return err
		}
		return load(ctx, fleet.Client(c))
	})
}

func load(ctx context.Context, solr *solrapi.Client) error {
	const batchSize = 2000
	count, err := solr.Count(ctx, Collection, url.Values{"q": {"*:*"}})
	if err != nil || count >= productCount {
		return err
	}
	for first := 0; first < productCount; first += batchSize {
		batch := make([]product, batchSize)
		for i := range batch {
			batch[i] = newProduct(first + i)
		}
		if err := solr.Update(ctx, Collection, nil, batch); err != nil {
			return err
		}
	}
	return solr.Update(ctx, Collection, url.Values{"commit": {"true"}}, []product{})
}

// SolrRole is a Solr cluster's members, with the traffic if it is the demo's.
func SolrRole(c *cluster.Cluster, s settings.Settings) []lifecycle.Blueprint {
	members := fleet.SolrRole(c, s)
	if !c.DemoTraffic {
		return members
	}
	return append(members, lifecycle.Blueprint{Name: "traffic", Service: "traffic", Describe: describeTraffic})
}

func describeTraffic(env lifecycle.Environment, site service.Site) (service.Service, error) {
	svc := service.Helio(site, TrafficConfig{Nodes: fleet.NodeURLs(env.Cluster), SlowMS: (env.Settings.SolrSlowQuery + 200*time.Millisecond).Milliseconds()})
	for _, node := range env.Cluster.MembersOf("solr") {
		svc.After = append(svc.After, node.Name)
	}
	return svc, nil
}
