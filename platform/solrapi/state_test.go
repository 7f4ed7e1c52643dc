package solrapi

import (
	"net/http"
	"os"
	"testing"
)

func TestHealthIgnoresSolrsGreen(t *testing.T) {
	reply, err := os.ReadFile("testdata/green-with-node-down.json")
	if err != nil {
		t.Fatal(err)
	}
	state, err := New(node(t, http.StatusOK, string(reply))).State(t.Context())
	got := state.Health("products")
	if err != nil || got != Degraded {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestHealth(t *testing.T) {
	leader, follower := Replica{NodeName: "live", State: "active", Leader: "true"}, Replica{NodeName: "live", State: "active"}
	// A replica stays "active" for a while after its node is killed.
	killed := Replica{NodeName: "dead", State: "active", Leader: "true"}
	for want, replicas := range map[Health]map[string]Replica{
		Healthy:    {"a": leader, "b": follower},
		Degraded:   {"a": leader, "b": {NodeName: "live", State: "recovering"}},
		Leaderless: {"a": killed, "b": follower},
		Down:       {"a": killed},
	} {
		state := State{LiveNodes: []string{"live"}, Collections: map[string]Collection{"c": {Shards: map[string]Shard{
			"tested": {State: "active", Replicas: replicas},
			"fine":   {State: "active", Replicas: map[string]Replica{"a": leader}},
			"split":  {State: "inactive"},
		}}}}
		got := state.Health("c")
		if got != want || state.Health("absent") != Down {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
