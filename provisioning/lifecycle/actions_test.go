package lifecycle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/cluster"
)

// logbook takes the place of a meta node's indexer.
type logbook struct {
	down     bool
	messages []string
}

func (l *logbook) ingest(_ context.Context, meta *cluster.Cluster, events []byte) error {
	if l.down {
		return errors.New("it does not answer")
	}
	for line := range bytes.Lines(events) {
		var e event.Event
		if err := e.UnmarshalJSON(line); err != nil {
			return err
		}
		l.messages = append(l.messages, fmt.Sprint(meta.Name, " ", e.Kind, " ", e.Level, " ", e.Message))
	}
	return nil
}

func (l *logbook) expect(t *testing.T, want ...string) {
	t.Helper()
	slices.Sort(l.messages)
	if !slices.Equal(l.messages, want) {
		t.Errorf("got %q, want %q", l.messages, want)
	}
	l.messages = nil
}

func TestActionsWaitForTheMetaNodeAndArriveOnce(t *testing.T) {
	t.Setenv("HELIO_OWNER", "ops")
	onMachine(t, func(t *testing.T, m *machine) {
		logs := new(logbook)
		m.Ingest = logs.ingest
		m.define(cluster.Cluster{Name: "m", Role: cluster.Meta})
		zk, solr := m.defineFleet()
		m.expect(m.Act(t.Context(), zk, Action{Name: "restart"}, func() error { time.Sleep(time.Second); return errors.New("no quorum") }), "no quorum", "")
		logs.expect(t)

		logs.down, solr.Meta = true, "m"
		m.expect(m.Act(t.Context(), solr, Action{"attach", "to m"}, func() error { return m.Redefine(t.Context(), solr) }), "", "")
		logs.down = false
		m.expect(m.Act(t.Context(), solr, Action{Name: "destroy"}, func() error { return m.Home.Forget(solr) }), "", "")
		logs.expect(t,
			"m action INFO attach to m on s by ops: started", "m action INFO attach to m on s by ops: succeeded after 0.0s",
			"m action INFO destroy on s by ops: started", "m action INFO destroy on s by ops: succeeded after 0.0s",
			"m action INFO restart on zk by ops: started", "m action WARN restart on zk by ops: failed after 1.0s: no quorum")
		if _, err := os.Stat(m.Home.ClusterDir("s")); err == nil {
			t.Error("the record of the destroy has brought the cluster's folder back")
		}
	})
}

func TestOnlyTheNewestActionsWait(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		m.Ingest = new(logbook).ingest
		zk, _ := m.defineFleet()
		m.expect(os.Mkdir(m.spoolDir("zk"), 0o700), "", "")
		for i := range maxWaitingActions {
			m.expect(os.WriteFile(fmt.Sprintf("%s/1999-%04d.json", m.spoolDir("zk"), i), nil, 0o600), "", "")
		}
		m.expect(m.Act(t.Context(), zk, Action{Name: "stop"}, func() error { return nil }), "", "")
		paths := m.waiting("zk")
		if len(paths) != maxWaitingActions || paths[0] != m.spoolDir("zk")+"/1999-0002.json" {
			t.Errorf("%d wait, from %s", len(paths), paths[0])
		}
	})
}
