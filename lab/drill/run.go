package drill

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/provisioning/lifecycle"
)

const (
	// baselineTime is how long ordinary traffic runs before a fault, so that a diagnosis has something to compare with.
	baselineTime = 15 * time.Second
	// shippingTime lets the last lines reach the store, and the agent read a crash file.
	shippingTime = 4 * time.Second
)

// Outcome is a drill that has run.
type Outcome struct {
	Plan
	Cluster    string    `json:"cluster"`
	Collection string    `json:"collection"`
	Since      time.Time `json:"since"`
	Until      time.Time `json:"until"`
}

// Run runs a drill on a collection of its own, and undoes it however it ends. The caller must hold the home's lock.
// Ctrl-C is how one ends a long drill once its cause is found, so that is no error if the drill could be undone.
func Run(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, plan Plan) (Outcome, error) {
	outcome := Outcome{Plan: plan, Cluster: c.Name, Since: time.Now().UTC().Truncate(time.Second)}
	if !c.Has(cluster.LocalProcesses | cluster.ManagedSolr) {
		return outcome, fmt.Errorf("%s is not a cluster that helio made on this machine, and a drill harms no other; "+
			"`helio demo` makes one", c.Name)
	}
	if c.Nodes < 2 {
		return outcome, fmt.Errorf("%s has one node, and a drill needs two; `helio demo` makes such a cluster", c.Name)
	}
	if !plan.Secret {
		m.Report.Say("Drill %s on %s: %s.", plan.Cause, c.Name, plan.Details)
	}
	t, err := openTestbed(ctx, m, c, plan.Seed)
	if err != nil {
		return outcome, err
	}
	outcome.Collection = t.collection
	err = t.run(ctx, plan.fault)
	if cleanUpErr := m.Report.During("Undoing it", func() error { return t.cleanUp(ctx) }); cleanUpErr != nil {
		const advice = "`helio status` shows what is down, and the next drill removes the collection"
		return outcome, errors.Join(err, fmt.Errorf("%w; %s %s", cleanUpErr, advice, t.collection))
	}
	outcome.Until = time.Now().UTC().Truncate(time.Second)
	if ctx.Err() != nil {
		err = nil
	}
	return outcome, err
}

func (t *testbed) run(ctx context.Context, f fault) error {
	step := t.m.Report.During
	if err := step("Loading the collection "+t.collection, func() error { return t.loadCollection(ctx, f.collection) }); err != nil {
		return err
	}
	if err := step("Sending ordinary traffic", func() error { return t.runFor(ctx, baselineTime, ordinaryTraffic) }); err != nil {
		return err
	}
	return step(fmt.Sprint("Running the drill for ", f.duration), func() error { return t.provoke(ctx, f) })
}

// provoke keeps a fault up for its duration, and waits for the cluster to recover. Ordinary traffic goes on all the while.
func (t *testbed) provoke(ctx context.Context, f fault) error {
	var traffic sync.WaitGroup
	defer traffic.Wait()
	ctx, stopTraffic := context.WithCancel(ctx)
	defer stopTraffic()
	if !f.noTraffic {
		traffic.Go(func() { _ = ordinaryTraffic(ctx, t) }) // Traffic never fails.
	}
	if err := t.runFor(ctx, f.duration, f.action); err != nil {
		return err
	}
	if err := t.awaitRecovery(ctx); err != nil {
		return err
	}
	delay.For(ctx, shippingTime)
	return ctx.Err()
}

func (t *testbed) runFor(ctx context.Context, duration time.Duration, run action) error {
	limited, cancel := context.WithTimeout(ctx, duration)
	defer cancel()
	return errors.Join(run(limited, t), ctx.Err())
}
