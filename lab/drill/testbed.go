package drill

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const recoveryTimeout = 4 * time.Minute

// testbed is a local cluster and its ensemble, with the collection that a drill makes for itself.
type testbed struct {
	m                 *lifecycle.Manager
	cluster, ensemble *cluster.Cluster
	solr              *solrapi.Client
	// nodes has a client for each node, and pids the processes of "solr", in the same order, and of "zookeeper".
	nodes []*solrapi.Client
	pids  map[string][]int
	// wasDegraded has the collections that were not healthy before the drill, and that it therefore does not wait for.
	wasDegraded map[string]bool
	scratch     fleet.Scratch
	collection  string
	documents   int
	seed        uint64
	// generators counts the random number generators that have been made from the seed.
	generators atomic.Uint64
}

// collectionOptions says how a drill's collection differs from two shards of two replicas with stock settings.
type collectionOptions struct {
	// skewed makes four shards of one replica, and puts nearly all documents in one of them.
	skewed    bool
	documents int
	// properties are set through Solr's Config API.
	properties map[string]int
}

// openTestbed checks that the cluster is healthy, and removes the collection that a killed drill may have left.
func openTestbed(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, seed uint64) (*testbed, error) {
	t := &testbed{m: m, cluster: c, solr: fleet.Client(c), seed: seed, wasDegraded: map[string]bool{}}
	t.collection = "catalog_" + strings.ToLower(rand.Text()[:6])
	t.scratch = fleet.Scratch{Solr: t.solr, Record: filepath.Join(m.Home.ClusterDir(c.Name), "drill-collection")}
	for _, address := range fleet.NodeURLs(c) {
		t.nodes = append(t.nodes, solrapi.New(address))
	}
	var err error
	t.ensemble, err = m.Home.LoadAs(cluster.ZooKeeper, c.ZooKeeper)
	if err != nil {
		return nil, err
	}
	if !t.ensemble.Has(cluster.LocalProcesses) {
		return nil, fmt.Errorf("the ensemble %s is not on this machine, and a drill harms no other; `helio demo` makes a whole local stack",
			t.ensemble.Name)
	}
	t.pids, err = t.findProcesses(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w; a drill needs a healthy cluster, so run `helio start` first", err)
	}
	collections, err := fleet.ListCollections(ctx, t.solr)
	if err != nil {
		return nil, err
	}
	for _, collection := range collections {
		t.wasDegraded[collection.Name] = collection.Health != solrapi.Healthy
	}
	return t, t.scratch.Remove(ctx)
}

// findProcesses returns the process ids of each service. It fails unless every Solr node and ZooKeeper server is up.
func (t *testbed) findProcesses(ctx context.Context) (map[string][]int, error) {
	pids := map[string][]int{}
	for _, c := range []*cluster.Cluster{t.cluster, t.ensemble} {
		status, err := t.m.Status(ctx, c)
		if err != nil {
			return nil, err
		}
		for _, service := range status.Services {
			needed := service.Name == "solr" || service.Name == "zookeeper"
			if needed && (service.State != lifecycle.Up || service.PID <= 0) {
				return nil, fmt.Errorf("%s/%s is %s", c.Name, service.Instance, service.State)
			}
			pids[service.Name] = append(pids[service.Name], service.PID)
		}
	}
	return pids, nil
}

func (t *testbed) loadCollection(ctx context.Context, options collectionOptions) error {
	const minDocuments, batchSize = 10_000, 2000
	wanted := fleet.NewCollection{Name: t.collection, Shards: 2, Replicas: 2}
	if options.skewed {
		wanted.Shards, wanted.Replicas = 4, 1
	}
	if err := t.scratch.Create(ctx, t.m, t.cluster, wanted); err != nil {
		return err
	}
	if options.properties != nil {
		body, _ := json.Marshal(map[string]any{"set-property": options.properties}) // A map of numbers always encodes.
		if err := t.solr.Do(ctx, solrapi.Request{Path: t.collection + "/config", Body: body}, nil); err != nil {
			return err
		}
	}
	t.documents = max(options.documents, minDocuments)
	for first := 0; first < t.documents; first += batchSize {
		batch := make([]document, batchSize)
		for i := range batch {
			batch[i] = newDocument(first + i)
			if options.skewed && i%50 != 0 {
				// Ids with the same prefix go to the same shard.
				batch[i].ID = "acme!" + batch[i].ID
			}
		}
		if err := t.solr.Update(ctx, t.collection, nil, batch); err != nil {
			return err
		}
	}
	return t.solr.Update(ctx, t.collection, url.Values{"commit": {"true"}}, []document{})
}

// awaitRecovery waits until every service is up, and every replica is active.
func (t *testbed) awaitRecovery(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, recoveryTimeout)
	defer cancel()
	if err := delay.Poll(ctx, time.Second, recoveryTimeout, func() error { return t.checkRecovered(ctx) }); err != nil {
		return fmt.Errorf("the cluster has not recovered: %w", err)
	}
	return nil
}

func (t *testbed) checkRecovered(ctx context.Context) error {
	if _, err := t.findProcesses(ctx); err != nil {
		return err
	}
	collections, err := fleet.ListCollections(ctx, t.solr)
	if err != nil {
		return err
	}
	for _, c := range collections {
		if c.ActiveReplicas < c.Replicas && !t.wasDegraded[c.Name] {
			return fmt.Errorf("%s has %d of %d replicas active", c.Name, c.ActiveReplicas, c.Replicas)
		}
	}
	return nil
}

// cleanUp waits for the cluster to recover, and removes the collection. Ctrl-C does not stop it.
func (t *testbed) cleanUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recoveryTimeout)
	defer cancel()
	if err := t.awaitRecovery(ctx); err != nil {
		return err
	}
	return t.scratch.Remove(ctx)
}
