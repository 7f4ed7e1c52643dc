// Package demo is a whole local stack with something going on in it, made of the same steps as the commands.
package demo

import (
	"context"
	"fmt"
	"net/url"

	metanode "helioscope/meta-node"
	"helioscope/meta-node/compose"
	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// The names of the demo's clusters and of its collection.
const (
	MetaName      = compose.MetaName
	ZooKeeperName = "zk"
	SolrName      = "demo"
	Collection    = "products"
)

// Stack is the demo's clusters.
type Stack struct {
	Meta, ZooKeeper, Solr *cluster.Cluster
}

// Clusters lists all three.
func (s Stack) Clusters() []*cluster.Cluster {
	return []*cluster.Cluster{s.Meta, s.ZooKeeper, s.Solr}
}

// Start creates the demo, or finishes or confirms it.
func Start(ctx context.Context, m *lifecycle.Manager) (stack Stack, err error) {
	stack.Meta, err = metanode.Define(ctx, m, cluster.Cluster{Name: MetaName})
	if err != nil {
		return stack, err
	}
	stack.ZooKeeper, stack.Solr, err = defineFleet(ctx, m, cluster.Cluster{})
	if err != nil {
		return stack, err
	}
	if err := m.Start(ctx, stack.Clusters()...); err != nil {
		return stack, err
	}
	if err := Load(ctx, m); err != nil {
		return stack, err
	}
	if stack.Solr.DemoTraffic {
		return stack, nil
	}
	// The traffic starts only now that its collection exists.
	stack.Solr.DemoTraffic = true
	return stack, m.Start(ctx, stack.Solr)
}

// defineFleet records the demo's ensemble, and its Solr cluster with whatever wanted adds.
func defineFleet(ctx context.Context, m *lifecycle.Manager, wanted cluster.Cluster) (ensemble, solr *cluster.Cluster, err error) {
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
		return indexProducts(ctx, fleet.Client(c))
	})
}

func indexProducts(ctx context.Context, solr *solrapi.Client) error {
	const batchSize = 2000
	count, err := solr.Count(ctx, Collection, url.Values{"q": {"*:*"}})
	if err != nil {
		return err
	}
	if count >= productCount {
		return nil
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
