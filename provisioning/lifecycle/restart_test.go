package lifecycle

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/settings"
	"helioscope/provisioning/rollout"
)

// memoryCloud is a SolrCloud on a machine, of which n1 is the overseer, with one shard that has a replica on each of holders.
// A node's replica is active while it runs, unless the node is in broken and has restarted.
type memoryCloud struct {
	*machine
	holders []string
	broken  map[string]bool
}

func (c memoryCloud) Observe(context.Context) rollout.State {
	c.mu.Lock()
	defer c.mu.Unlock()
	live := map[string]bool{}
	for name, process := range c.processes {
		live[strings.TrimPrefix(name, "s/")] = process.PID != 0
	}
	shard := rollout.Shard{Name: "books/shard1"}
	for _, node := range c.holders {
		replica := rollout.Replica{Core: "books_" + node, Node: node, Leader: true}
		if live[node] && (!c.broken[node] || c.processes["s/"+node].PID <= 3) {
			replica.Condition = rollout.Active
		}
		shard.Replicas = append(shard.Replicas, replica)
	}
	return rollout.Solr{Known: true, OverseerKnown: true, Overseer: "n1", Live: live, Shards: []rollout.Shard{shard}}
}

// startCloud starts a memoryCloud of three nodes.
func (m *machine) startCloud(holders ...string) (c *cluster.Cluster, broken map[string]bool) {
	broken = map[string]bool{}
	m.Roles[cluster.Solr] = func(c *cluster.Cluster, s settings.Settings) []Blueprint {
		nodes := nodesRole(c, s)
		for i := range nodes {
			nodes[i].Group = func(*cluster.Cluster, []service.Service) rollout.Group { return memoryCloud{m, holders, broken} }
		}
		return nodes
	}
	c = m.define(cluster.Cluster{Name: "s", Role: cluster.Solr, Nodes: 3})
	m.expect(m.Start(m.t.Context(), c), "", "+s/n1 +s/n2 +s/n3")
	return c, broken
}

const wholeRoll = "+s/n2 -s/n2 | +s/n3 -s/n3 | +s/n1 -s/n1"

func TestRestartAndAChangeRollAlike(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		c, _ := m.startCloud("n1", "n2", "n3")
		steps, err := m.PlanRestart(t.Context(), c)
		m.expect(err, "", "")
		if len(steps) != 3 || !strings.HasPrefix(steps[2], "restart s/n1, which is the overseer") {
			t.Errorf("got %q", steps)
		}
		m.expect(m.Restart(t.Context(), c), "", wholeRoll)
		m.expect(m.Restart(t.Context(), c, "n3"), "", "+s/n3 -s/n3")
		m.expect(m.Restart(t.Context(), c, "n4"), `no member or host "n4"; its members are n1, n2, n3`, "")
		m.Overrides["solr.java_options"] = "-Da"
		m.expect(m.Start(t.Context(), c), "", wholeRoll)
	})
}

func TestTheLastReplicaStaysUnlessForced(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		c, _ := m.startCloud("n1")
		const refusal = "s/n1 cannot restart, as it has the last active replica of books/shard1.\nNothing was changed"
		m.expect(m.Restart(t.Context(), c), refusal, "")
		m.expect(m.CheckRoll(t.Context(), c), "Nothing was changed", "")
		m.expect(m.Restart(t.Context(), c, "n2"), "", "+s/n2 -s/n2")
		m.Overrides["solr.java_options"] = "-Dlocal"
		m.expect(m.Start(t.Context(), c), "", wholeRoll)
		m.Force = true
		m.expect(m.Restart(t.Context(), c), "", wholeRoll)
	})
}

func TestARefusedAttachIsNotRecorded(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		c, _ := m.startCloud("n1")
		m.Providers[cluster.OverSSH], c.Provider, c.Meta = m.Providers[cluster.Local], cluster.OverSSH, "m"
		m.expect(m.Redefine(t.Context(), c), "Nothing was changed", "")
		recorded, err := m.Home.Load("s")
		if err != nil || recorded.Meta != "" {
			t.Errorf("got %+v, %v", recorded, err)
		}
	})
}

func TestAnInterruptedRestartResumes(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		c, _ := m.startCloud("n1", "n2", "n3")
		interrupt := func() {
			// While the first node stops.
			ctx, cancel := context.WithTimeout(t.Context(), time.Second/2)
			defer cancel()
			m.expect(m.Restart(ctx, c), "deadline", "+s/n2 -s/n2")
		}
		interrupt()
		status, _ := m.Status(t.Context(), c)
		if len(status.Warnings) != 1 || !strings.Contains(status.Warnings[0], "--abandon") {
			t.Errorf("got %q", status.Warnings)
		}
		m.expect(m.Restart(t.Context(), c, "n1"), "`helio restart s n1 n2 n3` finishes it", "")
		// As after a kill between a stop and a start.
		delete(m.processes, "s/n3")
		m.expect(m.Restart(t.Context(), c), "", "+s/n3 | +s/n1 -s/n1")

		interrupt()
		m.expect(m.AbandonRestart(c), "", "")
		m.expect(m.Restart(t.Context(), c), "", wholeRoll)
	})
}

func TestARollEndsAtANodeThatLosesAReplica(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		c, broken := m.startCloud("n1", "n2", "n3")
		broken["n2"] = true
		err := m.Restart(t.Context(), c)
		m.expect(err, "s/n2 has come back without books_n2", "+s/n2 -s/n2")
		if !errors.Is(err, ErrNotBack) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAMetaNodeRestartsInItsOrder(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		m.expect(m.Restart(t.Context(), m.startMeta()), "", "+m/store -m/store | +m/indexer1 -m/indexer1")
	})
}
