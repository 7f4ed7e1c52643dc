package loadtest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/indexer"
	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/disk"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// Bench runs one load test on a cluster.
type Bench struct {
	Manager *lifecycle.Manager
	// Cluster is nil for a cluster that is known only by the addresses in Nodes.
	Cluster *cluster.Cluster
	Nodes   []string
	Solr    *solrapi.Client
	// ConfigDir, if set, has the configset of the scratch collections.
	ConfigDir string
	// Out is the folder for the results. If it is "", the test sets it to a new folder in the home.
	Out string

	run     *Run
	sender  *drive.Sender
	probe   usage.Probe
	scratch fleet.Scratch
}

// Name is the cluster's name, or else its first address.
func (b *Bench) Name() string {
	if b.Cluster == nil {
		return b.Nodes[0]
	}
	return b.Cluster.Name
}

func (b *Bench) say(format string, args ...any) { b.Manager.Report.Say(format, args...) }

// perform runs a test once no other is running on the cluster. It saves what was measured, however the test ends.
func (b *Bench) perform(ctx context.Context, kind string, test func() error) (*Run, error) {
	stateFile := filepath.Join(Dir(b.Manager.Home), fmt.Sprintf(".%.8x", sha256.Sum256([]byte(b.Name()))))
	unlock, err := disk.Lock(ctx, stateFile+".lock", func() { b.say("Waiting for another load test of %s", b.Name()) })
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := b.newRun(ctx, kind); err != nil {
		return nil, err
	}
	b.scratch = fleet.Scratch{Solr: b.Solr, Record: stateFile + ".scratch"}
	b.sender = drive.NewSender(b.Solr)
	defer b.sender.Close()

	err = b.runMarked(ctx, test)
	if b.run.empty() {
		_ = os.Remove(b.Out) // This fails, as it should, if the folder has files of the user's.
		return nil, err
	}
	if ctx.Err() != nil {
		b.run.Stopped = "interrupted"
	} else if err != nil {
		b.run.Stopped = err.Error()
	}
	return b.run, errors.Join(err, b.run.Save(b.Out))
}

// newRun starts the record, with a folder that no other run has.
func (b *Bench) newRun(ctx context.Context, kind string) error {
	if b.Out != "" {
		if _, err := os.Stat(filepath.Join(b.Out, RunFile)); err == nil {
			return fmt.Errorf("%s has a run already; give --out another folder", b.Out)
		}
		b.run = NewRun(kind, b.Name())
		return os.MkdirAll(b.Out, 0o755)
	}
	// An id has the time to the second, so if it is taken, the next second gives another.
	return delay.Poll(ctx, time.Second, delay.NoTimeout, func() error {
		b.run = NewRun(kind, b.Name())
		b.Out = filepath.Join(Dir(b.Manager.Home), b.run.ID)
		err := os.Mkdir(b.Out, 0o755)
		if errors.Is(err, fs.ErrExist) {
			return err
		}
		return delay.Permanent(err)
	})
}

// checkpoint saves the results so far, in case this process is killed.
func (b *Bench) checkpoint() error {
	snapshot := *b.run
	snapshot.Stopped = "it was killed, or is still running"
	return snapshot.Save(b.Out)
}

// runMarked removes the collection that a killed test may have left, and runs this one. If the cluster has a meta node, the
// test is recorded in its audit log and marked on its dashboards.
func (b *Bench) runMarked(ctx context.Context, test func() error) error {
	if err := b.scratch.Remove(ctx); err != nil {
		return err
	}
	if b.Cluster == nil || b.Cluster.Meta == "" {
		return test()
	}
	meta, err := b.Manager.Home.Load(b.Cluster.Meta)
	if err != nil {
		return err
	}
	b.probe = usage.NewProbe(b.Cluster, meta)
	client := metanode.Indexer(meta)
	mark := func(ended bool) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		return client.Mark(ctx, indexer.Mark{Cluster: b.Cluster.Name, Run: b.run.ID, Ended: ended})
	}
	// A mark is a lease, so that it ends by itself if this process is killed.
	stopRenewing := background(context.WithoutCancel(ctx), func(ctx context.Context) {
		for ctx.Err() == nil {
			_ = mark(false) // Only a failure of the last mark is reported.
			delay.For(ctx, indexer.MarkLease/3)
		}
	})
	err = b.Manager.Audit.Record(ctx, b.Cluster, audit.Action{Name: "bench " + b.run.Kind, Detail: b.run.ID}, test)
	stopRenewing()
	if err := mark(true); err != nil {
		b.run.warn("The run is not marked on the dashboards: %v", err)
	}
	return err
}

// showProgress prints a status line every few seconds, until stop is called.
func (b *Bench) showProgress(ctx context.Context, status func(elapsed time.Duration) string) (stop func()) {
	began := time.Now()
	return background(ctx, func(ctx context.Context) {
		for delay.For(ctx, 10*time.Second) {
			b.say("  %s", status(time.Since(began).Round(time.Second)))
		}
	})
}

// background starts a task in a goroutine. stop cancels the task's context, and waits for it to return.
func background(ctx context.Context, task func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { task(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}

// cleanupContext is for work that has to be finished even after Ctrl-C.
func cleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 5*time.Minute)
}
