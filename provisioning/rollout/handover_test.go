package rollout

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"helioscope/platform/solrapi"
)

// scriptedElections has one shard, whose leader at each look is the next letter of a script, or "-" for none.
type scriptedElections struct {
	nodes, leaders string
	steps          []string
	lastLook       time.Time
}

func (s *scriptedElections) State(context.Context) (solrapi.State, error) {
	if s.leaders == "" {
		return solrapi.State{}, errors.New("one look too many")
	}
	if !s.lastLook.IsZero() {
		waits := map[time.Duration]string{handoverPollInterval: "poll", clientCatchUp: "learn"}
		s.steps = append(s.steps, waits[time.Since(s.lastLook)])
	}
	s.lastLook = time.Now()
	nodes, replicas := strings.Split(s.nodes, ""), map[string]solrapi.Replica{}
	for _, node := range nodes {
		replicas[node] = solrapi.Replica{NodeName: node, BaseURL: node, State: "active", Leader: fmt.Sprint(node == s.leaders[:1])}
	}
	s.leaders = s.leaders[1:]
	shards := map[string]solrapi.Shard{"shard1": {State: "active", Replicas: replicas}}
	return solrapi.State{LiveNodes: nodes, Collections: map[string]solrapi.Collection{"products": {Shards: shards}}}, nil
}

func (s *scriptedElections) Resign(_ context.Context, _, _, name string, _ solrapi.Replica) error {
	s.steps = append(s.steps, "resign-"+name)
	return nil
}

func TestANodeStopsOnlyAfterClientsCouldLearnOfAnotherLeader(t *testing.T) {
	for _, c := range []struct{ name, nodes, leaders, want string }{
		{"it leads", "ab", "aa-bb", "resign-a poll poll poll learn"},
		{"a killed command has made it resign", "ab", "bb", "learn"},
		{"that election has not ended", "ab", "-bb", "poll learn"},
		{"the lead comes back", "ab", "aba-bb", "resign-a poll learn resign-a poll poll learn"},
		{"no other node could lead", "a", "a", ""},
		{"it has no replica", "bc", "b", ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			solr := &scriptedElections{nodes: c.nodes, leaders: c.leaders}
			err := handOver(t.Context(), solr, "a")
			got := strings.Join(solr.steps, " ")
			if err != nil || got != c.want || solr.leaders != "" {
				t.Errorf("%s: did %q with the looks %q left (%v), want %q", c.name, got, solr.leaders, err, c.want)
			}
		})
	}
}
