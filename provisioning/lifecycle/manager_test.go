package lifecycle

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

func noDefaults(*cluster.Cluster) error { return nil }

func (m *machine) define(wanted cluster.Cluster) *cluster.Cluster {
	c, err := m.Define(m.t.Context(), wanted, noDefaults)
	if err != nil {
		m.t.Fatal(err)
	}
	return c
}

func (m *machine) defineFleet() (zk, solr *cluster.Cluster) {
	zk = m.define(cluster.Cluster{Name: "zk", Role: cluster.ZooKeeper, Nodes: 1})
	return zk, m.define(cluster.Cluster{Name: "s", Role: cluster.Solr, Nodes: 2, ZooKeeper: "zk"})
}

// startFleet also shows that a Solr cluster brings its ensemble, and waits for it.
func (m *machine) startFleet() (zk, solr *cluster.Cluster) {
	zk, solr = m.defineFleet()
	m.expect(m.Start(m.t.Context(), solr), "", "+zk/n1 | +s/n1 +s/n2")
	return zk, solr
}

func (m *machine) startMeta() *cluster.Cluster {
	meta := m.define(cluster.Cluster{Name: "m", Role: cluster.Meta})
	m.expect(m.Start(m.t.Context(), meta), "", "+m/store | +m/indexer1")
	return meta
}

func TestRunningAgainChangesNothing(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		meta := m.startMeta()
		_, solr := m.startFleet()
		for _, before := range []*cluster.Cluster{meta, solr} {
			again := m.define(cluster.Cluster{Name: before.Name, Role: before.Role})
			m.expect(m.Start(t.Context(), again), "", "")
			if !reflect.DeepEqual(again, before) || meta.Secrets["token"] == "" {
				t.Errorf("got %+v, want %+v", again, before)
			}
		}
		_, err := m.Define(t.Context(), cluster.Cluster{Name: "s", Role: cluster.Solr, Nodes: 3}, noDefaults)
		m.expect(err, "s already exists with --nodes 2, not 3", "")
	})
}

func TestChangedNodesRestartOneAtATime(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		_, solr := m.startFleet()
		m.Overrides["solr.java_options"] = "-Da"
		m.expect(m.Start(t.Context(), solr), "", "+s/n1 -s/n1 | +s/n2 -s/n2")

		delete(m.processes, "s/n2")
		m.Overrides["solr.java_options"] = "-Db"
		m.expect(m.Start(t.Context(), solr), "", "+s/n2 | +s/n1 -s/n1")
	})
}

func TestADeadlyChangeShowsTheTailAndSparesTheOtherNode(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		_, solr := m.startFleet()
		m.Overrides["solr.java_options"] = deadly
		const failure = "s/n1 failed while starting.\n| Unrecognized option"
		m.expect(m.Start(t.Context(), solr), failure, "+s/n1 -s/n1 | -s/n1")
		m.expect(m.Start(t.Context(), solr), failure, "+s/n1 | -s/n1")
		delete(m.Overrides, "solr.java_options")
		m.expect(m.Start(t.Context(), solr), "", "+s/n1")
	})
}

func TestANodeThatIsNeverReadyIsLeftRunning(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		_, solr := m.startFleet()
		m.Overrides["solr.java_options"] = stuck
		m.expect(m.Start(t.Context(), solr), "s/n1 is not ready after 1m0s", "+s/n1 -s/n1")
		m.expect(m.Start(t.Context(), solr), "It is left running", "")
	})
}

func TestABusyPortIsSkippedOrNamed(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		m.busyPorts[8000] = "nginx"
		_, solr := m.defineFleet()
		other := m.define(cluster.Cluster{Name: "t", Role: cluster.Solr, Nodes: 1})
		got := [...]int{solr.Members[0].Ports["http"], solr.Members[1].Ports["http"], other.Members[0].Ports["http"]}
		if got != [...]int{8001, 8002, 8003} {
			t.Errorf("got ports %v", got)
		}
		m.busyPorts[8003] = "python"
		m.expect(m.Start(t.Context(), other), "t/n1 needs port 8003, which python holds", "")
	})
}

func TestAPortThatIsNoLongerUsedMayBeBusy(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		solr := m.define(cluster.Cluster{Name: "s", Role: cluster.Solr, Nodes: 1, Meta: "m"})
		solr.Meta, m.busyPorts[9000] = "", "python"
		m.expect(m.Start(t.Context(), solr), "", "+s/n1")
	})
}

func TestOverridesAreRememberedUntilEmptied(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		m.Overrides["indexer.count"] = "2"
		m.define(cluster.Cluster{Name: "m", Role: cluster.Meta})
		m.Overrides = nil
		meta := m.define(cluster.Cluster{Name: "m", Role: cluster.Meta})
		m.expect(m.Start(t.Context(), meta), "", "+m/store | +m/indexer1 +m/indexer2")
		m.Overrides = map[string]string{"indexer.count": ""}
		m.expect(m.Redefine(t.Context(), meta), "", "-m/indexer2")
	})
}

func TestStopOrder(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		meta := m.startMeta()
		zk, solr := m.startFleet()
		m.expect(m.Stop(t.Context(), meta, zk, solr), "", "-s/n1 -s/n2 | -m/indexer1 -zk/n1 | -m/store")
	})
}

func TestBadSettingsPreventAStartAndNeitherStatusNorStop(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		_, solr := m.startFleet()
		m.expect(os.WriteFile(m.Home.SettingsPath(), []byte("route: x"), 0o600), "", "")
		m.expect(m.Start(t.Context(), solr), "helio.yaml:1: route", "")
		status, err := m.Status(t.Context(), solr)
		if err != nil || status.Up() != 2 || !strings.Contains(status.Warnings[0], "helio.yaml:1: route") {
			t.Errorf("got %+v, %v", status, err)
		}
		m.expect(m.Stop(t.Context(), solr), "", "-s/n1 -s/n2")
	})
}

func TestDestroySparesWhatOthersUse(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		meta := m.startMeta()
		zk, _ := m.startFleet()
		solr := m.define(cluster.Cluster{Name: "s", Role: cluster.Solr, Meta: "m"})
		m.expect(m.Destroy(t.Context(), zk), "s keeps its state in zk", "")
		m.expect(m.Destroy(t.Context(), meta), "run `helio detach s` first", "")
		before := m.watched["clusters"]
		m.expect(m.Destroy(t.Context(), zk, solr, solr), "", "-s/n1 -s/n2 | -zk/n1")
		after := m.watched["clusters"]
		if before != "3" || after != "1" {
			t.Errorf("the meta node knew of %s clusters and then of %s, want 3 and 1", before, after)
		}
	})
}

func TestStatus(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		solr := m.define(cluster.Cluster{Name: "s", Role: cluster.Solr, Nodes: 3})
		m.processes["s/n1"], m.processes["s/n2"] = service.Process{Started: true, PID: 7}, service.Process{Started: true}
		status, err := m.Status(t.Context(), solr)
		s := status.Services
		if err != nil || status.Up() != 1 || s[0].State != Up || s[0].PID != 7 || s[1].State != Failing || s[2].State != Stopped {
			t.Errorf("got %+v, %v", status, err)
		}
	})
}
