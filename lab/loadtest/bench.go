package loadtest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"helioscope/lab/loadtest/drive"
	"helioscope/lab/loadtest/usage"
	"helioscope/lab/loadtest/workload"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/indexer"
	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/disk"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

// tidyTime bounds each thing that is still done after Ctrl-C.
const tidyTime = 5 * time.Minute

// Bench is a cluster under test.
type Bench struct {
	Manager *lifecycle.Manager
	// Cluster is nil for one that is known only by its Nodes' addresses.
	Cluster *cluster.Cluster
	Nodes   []string
	Solr    *solrapi.Client
	// ConfigDir, if set, has the configset of the scratch collections.
	ConfigDir string
	// Out is the run's folder, in place of one in the home.
	Out string

	run     *Run
	sender  *drive.Sender
	probe   usage.Probe
	scratch fleet.Scratch
}

// Name is the cluster's, or its first address.
func (b *Bench) Name() string {
	if b.Cluster == nil {
		return b.Nodes[0]
	}
	return b.Cluster.Name
}

func (b *Bench) say(format string, args ...any) { b.Manager.Report.Say(format, args...) }

// perform runs one test at a time on a cluster. However that ends, the record has what was measured.
func (b *Bench) perform(ctx context.Context, kind string, test func(context.Context) error) (*Run, error) {
	m := b.Manager
	own := filepath.Join(Dir(m.Home), fmt.Sprintf(".%.8x", sha256.Sum256([]byte(b.Name()))))
	unlock, err := disk.Lock(ctx, own+".lock", func() { b.say("Waiting for another load test of %s", b.Name()) })
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := b.begin(ctx, kind); err != nil {
		return nil, err
	}
	b.sender, b.scratch = drive.NewSender(b.Solr), fleet.Scratch{Solr: b.Solr, Record: own + ".scratch"}
	defer b.sender.Close()
	if err = b.scratch.Remove(ctx); err == nil {
		err = b.marked(ctx, test)
	}
	if ctx.Err() != nil {
		b.run.Stopped = "interrupted"
	} else if err != nil {
		b.run.Stopped = err.Error()
	}
	if b.run.Empty() {
		_ = os.Remove(b.Out) // Only an empty folder goes.
		return nil, err
	}
	return b.run, errors.Join(err, b.run.Save(b.Out))
}

// begin takes an id and a folder that no other run has.
func (b *Bench) begin(ctx context.Context, kind string) error {
	for b.run = NewRun(kind, b.Name()); b.Out == ""; b.run = NewRun(kind, b.Name()) {
		dir := filepath.Join(Dir(b.Manager.Home), b.run.ID)
		if err := os.Mkdir(dir, 0o755); !errors.Is(err, os.ErrExist) {
			b.Out = dir
			return err
		}
		if !delay.For(ctx, time.Second) {
			return ctx.Err()
		}
	}
	if _, err := os.Stat(filepath.Join(b.Out, RunFile)); err == nil {
		return fmt.Errorf("%s has a run already; give --out another folder", b.Out)
	}
	return os.MkdirAll(b.Out, 0o755)
}

// keep saves what there is so far, in case this process is killed.
func (b *Bench) keep() error {
	b.run.Stopped = "it was killed, or is still running"
	defer func() { b.run.Stopped = "" }()
	return b.run.Save(b.Out)
}

// marked shows the test in the logs and on the dashboards of the cluster's meta node.
func (b *Bench) marked(ctx context.Context, test func(context.Context) error) error {
	if b.Cluster == nil || b.Cluster.Meta == "" {
		return test(ctx)
	}
	meta, err := b.Manager.Home.Load(b.Cluster.Meta)
	if err != nil {
		return err
	}
	b.probe = usage.NewProbe(b.Cluster, meta)
	client, mark := metanode.Indexer(meta), indexer.Mark{Cluster: b.Cluster.Name, Run: b.run.ID}
	running, end := context.WithCancel(context.WithoutCancel(ctx))
	var marking sync.WaitGroup
	var unmarked error
	marking.Go(func() {
		for ; ; mark.Ended = !delay.For(running, indexer.MarkLease/3) {
			sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
			unmarked = client.Mark(sending, mark)
			cancel()
			if mark.Ended {
				return
			}
		}
	})
	err = b.Manager.Act(ctx, b.Cluster, lifecycle.Action{Name: "bench " + b.run.Kind, Detail: b.run.ID}, func() error { return test(ctx) })
	end()
	marking.Wait()
	if unmarked != nil {
		b.run.warn("The run is not marked on the dashboards: %v", unmarked)
	}
	return err
}

// tidy gives a context for what has to be finished after Ctrl-C too.
func tidy(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), tidyTime)
}

// inScratch runs something on a new collection, and removes that.
func (b *Bench) inScratch(ctx context.Context, shards, replicas int, use func(collection string) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	name := "helio_bench_" + strings.ToLower(rand.Text()[:6])
	defer func() {
		removing, cancel := tidy(ctx)
		defer cancel()
		if left := b.scratch.Remove(removing); left != nil {
			b.run.warn("The collection %s is left, and the next load test removes it: %v", name, left)
			err = errors.Join(err, left)
		}
	}()
	// Solr would go on with a creation that is given up, and the collection would appear after its removal.
	creating, cancel := tidy(ctx)
	defer cancel()
	if err := b.scratch.Create(creating, b.Manager, b.Cluster, fleet.NewCollection{Name: name, Shards: shards, Replicas: replicas, ConfigDir: b.ConfigDir}); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return use(name)
}

func (b *Bench) router(ctx context.Context, collection string) (workload.Router, error) {
	state, err := b.Solr.State(ctx)
	if err != nil {
		return nil, err
	}
	return workload.NewRouter(state.Collections[collection])
}

func (b *Bench) commit(ctx context.Context, collection, kind string) error {
	return b.Solr.Update(ctx, collection, url.Values{kind: {"true"}}, []struct{}{})
}

// showing says how far a load has come, every few seconds until stop is called.
func (b *Bench) showing(ctx context.Context, status func(elapsed time.Duration) string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var saying sync.WaitGroup
	saying.Go(func() {
		for began := time.Now(); delay.For(ctx, 10*time.Second); {
			b.say("  %s", status(time.Since(began).Round(time.Second)))
		}
	})
	return func() { cancel(); saying.Wait() }
}
