package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/cluster"
	"helioscope/platform/progress"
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

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newLog returns the log of a home with the meta node m, the ensemble zk, and the cluster s, which is not attached.
func newLog(t *testing.T, logs *logbook) (log Log, zk, solr *cluster.Cluster) {
	log = Log{Home: cluster.Home{Dir: t.TempDir()}, Report: progress.New(io.Discard), Ingest: logs.ingest}
	zk = &cluster.Cluster{Name: "zk", Role: cluster.ZooKeeper}
	solr = &cluster.Cluster{Name: "s", Role: cluster.Solr, ZooKeeper: "zk"}
	for _, c := range []*cluster.Cluster{{Name: "m", Role: cluster.Meta}, zk, solr} {
		must(t, log.Home.Save(c))
	}
	return log, zk, solr
}

func TestActionsWaitForTheMetaNodeAndArriveOnce(t *testing.T) {
	t.Setenv("HELIO_OWNER", "ops")
	synctest.Test(t, func(t *testing.T) {
		logs := new(logbook)
		log, zk, solr := newLog(t, logs)
		noQuorum := errors.New("no quorum")
		err := log.Record(t.Context(), zk, Action{Name: "restart"}, func() error {
			time.Sleep(time.Second)
			return noQuorum
		})
		if !errors.Is(err, noQuorum) {
			t.Errorf("got %v", err)
		}
		logs.expect(t)

		logs.down, solr.Meta = true, "m"
		must(t, log.Record(t.Context(), solr, Action{"attach", "to m"}, func() error { return log.Home.Save(solr) }))
		logs.down = false
		must(t, log.Record(t.Context(), solr, Action{Name: "destroy"}, func() error { return log.Home.Forget(solr) }))
		logs.expect(t,
			"m action INFO attach to m on s by ops: started", "m action INFO attach to m on s by ops: succeeded after 0.0s",
			"m action INFO destroy on s by ops: started", "m action INFO destroy on s by ops: succeeded after 0.0s",
			"m action INFO restart on zk by ops: started", "m action WARN restart on zk by ops: failed after 1.0s: no quorum")
		if _, err := os.Stat(log.Home.ClusterDir("s")); err == nil {
			t.Error("the record of the destroy has brought the cluster's folder back")
		}
	})
}

func TestOnlyTheNewestActionsWait(t *testing.T) {
	log, zk, _ := newLog(t, new(logbook))
	must(t, os.Mkdir(log.spoolDir("zk"), 0o700))
	for i := range maxSpooled {
		must(t, os.WriteFile(fmt.Sprintf("%s/1999-%04d.json", log.spoolDir("zk"), i), nil, 0o600))
	}
	must(t, log.Record(t.Context(), zk, Action{Name: "stop"}, func() error { return nil }))
	paths := log.spooled("zk")
	if len(paths) != maxSpooled || paths[0] != log.spoolDir("zk")+"/1999-0002.json" {
		t.Errorf("%d wait, from %s", len(paths), paths[0])
	}
}
