package lifecycle

import (
	"os"
	"strings"
	"testing"

	"helioscope/platform/cluster"
)

// expectPlan checks a dry run's steps, and that it neither acts nor changes the record.
func (m *machine) expectPlan(wanted cluster.Cluster, want ...string) {
	m.t.Helper()
	path := m.Home.ClusterDir(wanted.Name) + "/cluster.json"
	before, _ := os.ReadFile(path)
	m.DryRun = true
	steps, err := m.Plan(m.t.Context(), m.define(wanted))
	m.DryRun = false
	m.expect(err, "", "")
	got := strings.ReplaceAll(strings.Join(steps, "\n"), " on this machine", "")
	if got != strings.Join(want, "\n") {
		m.t.Errorf("got the plan\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
	after, _ := os.ReadFile(path)
	if string(after) != string(before) {
		m.t.Errorf("the dry run changed the record to %s", after)
	}
}

func TestADryRunNamesWhatWouldRestart(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		m.startFleet()
		again := cluster.Cluster{Name: "s", Role: cluster.Solr}
		m.expectPlan(again, "keep the service n1", "keep the service n2")

		m.Overrides["solr.java_options"] = "-Da"
		m.expectPlan(again, "restart the service n1, as "+changed, "restart the service n2, as "+changed)
		m.expect(m.Start(t.Context(), m.define(again)), "", "+s/n1 -s/n1 | +s/n2 -s/n2")
		m.expectPlan(again, "keep the service n1", "keep the service n2")
	})
}

func TestADryRunNamesWhatWouldStartInTheEnsembleToo(t *testing.T) {
	onMachine(t, func(_ *testing.T, m *machine) {
		m.startFleet()
		delete(m.processes, "zk/n1")
		delete(m.processes, "s/n2")
		m.expectPlan(cluster.Cluster{Name: "s", Role: cluster.Solr},
			"start the service zk/n1, which is stopped", "keep the service n1", "start the service n2, which is stopped")
	})
}

func TestADryRunNamesMembersThatWouldComeOrGo(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		meta := cluster.Cluster{Name: "m", Role: cluster.Meta}
		m.expectPlan(meta, "add the service store", "add the service indexer1")
		m.startMeta()
		m.Overrides["indexer.count"] = "2"
		m.expectPlan(meta, "keep the service store", "keep the service indexer1", "add the service indexer2")
		m.expect(m.Start(t.Context(), m.define(meta)), "", "+m/indexer2")
		m.Overrides["indexer.count"] = "1"
		m.expectPlan(meta, "keep the service store", "keep the service indexer1", "remove the service indexer2, but not its data")
	})
}
