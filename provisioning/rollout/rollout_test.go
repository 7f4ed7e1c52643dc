package rollout

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"helioscope/platform/solrapi"
)

// cloud reads shards such as "a* b:pull c:recovering", in which "*" leads. The nodes are a, b and c, and a is the overseer.
func cloud(dead string, shards ...string) Solr {
	s := Solr{Known: true, OverseerKnown: true, Overseer: "a", Live: map[string]bool{}}
	for _, node := range []string{"a", "b", "c"} {
		s.Live[node] = !strings.Contains(dead, node)
	}
	for i, text := range shards {
		shard := Shard{Name: fmt.Sprint("books/shard", i+1)}
		for n, word := range strings.Fields(text) {
			r := Replica{Core: fmt.Sprint("core", i+1, n+1), Node: word[:1], Condition: Active}
			r.Leader, r.Pull = strings.Contains(word, "*"), strings.Contains(word, "pull")
			for name, condition := range map[string]Condition{"down": Down, "recovering": Recovering, "silent": Silent} {
				if strings.Contains(word, name) {
					r.Condition = condition
				}
			}
			if !s.Live[r.Node] {
				r.Condition = Down
			}
			shard.Replicas = append(shard.Replicas, r)
		}
		s.Shards = append(s.Shards, shard)
	}
	return s
}

func TestDecisions(t *testing.T) {
	headless := cloud("", "a* b")
	headless.Overseer, headless.OverseerKnown = "", false
	for _, c := range []struct {
		name    string
		state   State
		pending string
		force   bool
		want    string
	}{
		{"the overseer waits", cloud("", "a b*"), "a b", false, "restart b"},
		{"the overseer goes last", cloud("", "a b*"), "a", false, "restart a is the overseer"},
		{"fewer leaders go first", cloud("", "b* c"), "a b c", false, "restart c"},
		{"a dead node goes first", cloud("c", "b* c"), "a b c", false, "restart c is not live"},
		{"a lone replica on a later node", cloud("", "b* c", "a*"), "a b c", false,
			"refuse a has the last active replica of books/shard2"},
		{"a lone replica on a node that stays", cloud("", "b* c", "a*"), "b c", false, "restart c"},
		{"a lone replica, forced", cloud("", "a*"), "a", true, "restart a has the last active replica of books/shard1 harmful"},
		{"two replicas on one node", cloud("", "b* b"), "b", false, "refuse b has the last active replica"},
		{"a PULL replica cannot lead", cloud("", "b* c:pull"), "b c", false,
			"refuse b has the last active replica of books/shard1 that can lead it"},
		{"a PULL replica can go", cloud("", "b* c:pull"), "c", false, "restart c"},
		{"the last PULL replica still answers", cloud("b", "b c:pull"), "c", false, "refuse c"},
		{"the other replica is dead", cloud("c", "b* c"), "b", false, "refuse b"},
		{"the other replica recovers", cloud("", "b* c:recovering"), "b", false,
			"wait b shares books/shard1 with a replica that is recovering"},
		{"force waits too", cloud("", "b* c:recovering"), "b", true, "wait b"},
		{"the other replica is silent", cloud("", "b* c:silent"), "b", false,
			"wait b has the last active replica of books/shard1, until the one on c is active"},
		{"a silent replica may serve", cloud("", "b*:silent"), "b", false, "refuse b"},
		{"an overseer with a broken core goes first", cloud("", "a:down b*"), "a b", false, "restart a"},
		{"an election is under way", cloud("", "b c"), "b", false, "wait b has a replica of books/shard1, which has no leader"},
		{"no overseer answers", headless, "a b", false, "wait b may be the overseer"},
		{"no state", Solr{}, "a", false, "wait a may have the last"},

		{"a follower first", Ensemble{"a": Leader, "b": Follower, "c": Follower}, "a b c", false, "restart b is a follower"},
		{"the leader last", Ensemble{"a": Leader, "b": Follower, "c": Follower}, "a", false, "restart a is the leader"},
		{"an outsider first", Ensemble{"a": Leader, "b": Follower, "c": Outside}, "a b c", false, "restart c is outside"},
		{"a bare quorum", Ensemble{"a": Leader, "b": Follower, "c": Outside}, "b", false, "refuse b is needed for the quorum: 2 of 3"},
		{"a bare quorum, forced", Ensemble{"a": Leader, "b": Follower, "c": Outside}, "b", true, "wait b"},
		{"one server", Ensemble{"a": Follower}, "a", false, "refuse a"},
		{"one server, forced", Ensemble{"a": Follower}, "a", true,
			"restart a is needed for the quorum: 1 of 1 servers are in it, and it takes 1 harmful"},
	} {
		d := c.state.Next(strings.Fields(c.pending), c.force)
		got := fmt.Sprint(d.Verdict, " ", d.Server, " ", d.Reason)
		if d.Harmful {
			got += " harmful"
		}
		if !strings.HasPrefix(got, c.want) || d.Harmful != strings.HasSuffix(c.want, "harmful") || (d.Timeout > 0) != (d.Verdict == Wait) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func randomCloud(t *rapid.T, dead string, conditions ...string) Solr {
	replica := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "node") +
			rapid.SampledFrom([]string{"*", "*", ":pull"}).Draw(t, "type") +
			rapid.SampledFrom(conditions).Draw(t, "condition")
	})
	var shards []string
	for _, replicas := range rapid.SliceOfN(rapid.SliceOfN(replica, 1, 4), 0, 3).Draw(t, "shards") {
		shards = append(shards, "b*"+rapid.SampledFrom(conditions).Draw(t, "leader")+" "+strings.Join(replicas, " "))
	}
	return cloud(dead, shards...)
}

// abilities lists what each shard can do without one node.
func abilities(s Solr, without string) (all []string) {
	for _, shard := range s.Shards {
		for _, r := range shard.Replicas {
			if r.Node != without && r.Condition == Active {
				all = append(all, "read "+shard.Name)
				if !r.Pull {
					all = append(all, "write "+shard.Name)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func TestNoShardLosesAnAbilityUnlessThatIsMarked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := randomCloud(t, rapid.SampledFrom([]string{"", "", "b", "c"}).Draw(t, "dead"), "", "", "", ":down", ":recovering", ":silent")
		pending := rapid.Permutation([]string{"a", "b", "c"}).Draw(t, "nodes")[:rapid.IntRange(1, 3).Draw(t, "pending")]
		force := rapid.Bool().Draw(t, "force")
		d := s.Next(pending, force)
		if !slices.Contains(pending, d.Server) || d.Reason == "" || d.Harmful && !force || d.Verdict == Refuse && force {
			t.Fatalf("got %+v", d)
		}
		if d.Verdict == Restart && !d.Harmful && !slices.Equal(abilities(s, d.Server), abilities(s, "")) {
			t.Fatalf("%+v leaves %v of %v", d, abilities(s, d.Server), abilities(s, ""))
		}
	})
}

func TestAHealthyCloudRollsToItsEndOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, pending := randomCloud(t, "", ""), rapid.Permutation([]string{"a", "b", "c"}).Draw(t, "nodes")
		if slices.ContainsFunc(pending, func(node string) bool { return !slices.Equal(abilities(s, node), abilities(s, "")) }) {
			d := s.Next(pending, false)
			if d.Verdict != Refuse {
				t.Fatalf("got %+v", d)
			}
			return
		}
		for len(pending) > 0 {
			d := s.Next(pending, false)
			if d.Verdict != Restart || (d.Server == s.Overseer) != (len(pending) == 1) {
				t.Fatalf("got %+v for %v", d, pending)
			}
			pending = slices.DeleteFunc(pending, func(node string) bool { return node == d.Server })
		}
	})
}

func TestLost(t *testing.T) {
	before, after := cloud("", "a* b", "a* b:down"), cloud("", "a* b:down", "a* b:down")
	got := Lost(before, after, "b")
	if !slices.Equal(got, []string{"core1 2"}) || Lost(before, after, "a") != nil || Lost(before, Solr{}, "a") == nil {
		t.Errorf("got %q", got)
	}
}

func TestASurveyIsReadByMembersNames(t *testing.T) {
	var survey solrapi.Survey
	if err := json.Unmarshal([]byte(`{"live_nodes": ["h1:8983_solr", "other:8983_solr"], "collections": {"books": {"shards": {
		"split": {"state": "inactive", "replicas": {"r0": {"node_name": "h1:8983_solr", "state": "active"}}},
		"shard1": {"state": "active", "replicas": {
			"r1": {"core": "one", "node_name": "h1:8983_solr", "state": "active", "leader": "true", "type": "TLOG"},
			"r2": {"core": "two", "node_name": "other:8983_solr", "state": "recovering", "type": "PULL"}}}}}}}`), &survey); err != nil {
		t.Fatal(err)
	}
	live := map[string]bool{"solr-1": true, "other:8983_solr": true}
	want := Solr{Known: true, Overseer: "solr-1", Live: live, Shards: []Shard{{"books/shard1", []Replica{
		{Core: "one", Node: "solr-1", Condition: Active, Leader: true},
		{Core: "two", Node: "other:8983_solr", Condition: Recovering, Pull: true},
	}}}}
	got := solrOf(survey, "h1:8983_solr", map[string]string{"solr-1": "https://h1:8983/solr"})
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
