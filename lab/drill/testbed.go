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

	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// stage is a cluster with a drill's collection.
type stage struct {
	m                 *lifecycle.Manager
	cluster, ensemble *cluster.Cluster
	solr              *solrapi.Client
	nodes             []*solrapi.Client
	// nodePIDs are in the order of nodes.
	nodePIDs, serverPIDs []int
	degraded             map[string]bool
	collection           string
	documents            int
	seed                 uint64
	forks                atomic.Uint64
}

// layout is a collection's. Its zero value has two shards of two replicas, and stock settings.
type layout struct {
	// skewed has four shards of one replica, with nearly all documents in one.
	skewed    bool
	documents int
	// properties are for Solr's Config API.
	properties map[string]any
}

func openStage(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, seed uint64) (*stage, error) {
	s := &stage{m: m, cluster: c, solr: fleet.Client(c), seed: seed, degraded: map[string]bool{}}
	for _, address := range fleet.NodeURLs(c) {
		s.nodes = append(s.nodes, solrapi.New(address))
	}
	var err error
	s.ensemble, err = m.Home.LoadAs(cluster.ZooKeeper, c.ZooKeeper)
	if err != nil {
		return nil, err
	}
	if s.ensemble.Provider != lifecycle.DefaultProvider {
		return nil, fmt.Errorf("the ensemble %s is not on this machine, and a drill harms no other; `helio demo` makes a whole local stack", s.ensemble.Name)
	}
	s.nodePIDs, s.serverPIDs, err = s.processes(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w; a drill needs a healthy cluster, so run `helio start` first", err)
	}
	collections, err := fleet.ListCollections(ctx, s.solr)
	for _, collection := range collections {
		s.degraded[collection.Name] = collection.Health != solrapi.Healthy
	}
	if err == nil {
		err = s.scratch().Remove(ctx)
	}
	s.collection = "catalog_" + strings.ToLower(rand.Text()[:6])
	return s, err
}

// processes fails unless every node and every server of the ensemble is up.
func (s *stage) processes(ctx context.Context) (nodes, servers []int, err error) {
	found := map[string][]int{}
	for _, c := range []*cluster.Cluster{s.cluster, s.ensemble} {
		status, err := s.m.Status(ctx, c)
		if err != nil {
			return nil, nil, err
		}
		for _, service := range status.Services {
			if (service.Name == "solr" || service.Name == "zookeeper") && (service.State != lifecycle.Up || service.PID <= 0) {
				return nil, nil, fmt.Errorf("%s/%s is %s", c.Name, service.Instance, service.State)
			}
			found[service.Name] = append(found[service.Name], service.PID)
		}
	}
	return found["solr"], found["zookeeper"], nil
}

func (s *stage) scratch() fleet.Scratch {
	return fleet.Scratch{Solr: s.solr, Record: filepath.Join(s.m.Home.ClusterDir(s.cluster.Name), "drill-collection")}
}

func (s *stage) set(ctx context.Context, l layout) error {
	const usualDocuments, batchSize = 10_000, 2000
	wanted := fleet.NewCollection{Name: s.collection, Shards: 2, Replicas: 2}
	s.documents = max(l.documents, usualDocuments)
	if l.skewed {
		wanted.Shards, wanted.Replicas = 4, 1
	}
	err := s.scratch().Create(ctx, s.m, s.cluster, wanted)
	if err == nil && l.properties != nil {
		body, _ := json.Marshal(map[string]any{"set-property": l.properties}) // They are numbers.
		err = s.solr.Do(ctx, solrapi.Request{Path: s.collection + "/config", Body: body}, nil)
	}
	for first := 0; first < s.documents && err == nil; first += batchSize {
		batch := make([]document, batchSize)
		for i := range batch {
			batch[i] = newDocument(first + i)
			if l.skewed && i%50 != 0 {
				batch[i].ID = "acme!" + batch[i].ID
			}
		}
		err = s.solr.Update(ctx, s.collection, nil, batch)
	}
	if err != nil {
		return err
	}
	return s.solr.Update(ctx, s.collection, url.Values{"commit": {"true"}}, []document{})
}

func (s *stage) clear(ctx context.Context) error {
	err := s.awaitRecovery(ctx)
	if err == nil {
		err = s.scratch().Remove(ctx)
	}
	if err != nil {
		return fmt.Errorf("%w; `helio status` shows what is down, and the next drill removes the collection %s", err, s.collection)
	}
	return nil
}
