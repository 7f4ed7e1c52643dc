package drill

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const (
	// calmTime is the ordinary traffic before a fault, which a diagnosis compares it with.
	calmTime = 15 * time.Second
	// shippingTime lets the last lines reach the store, and the agent read a crash file.
	shippingTime = 4 * time.Second
	recoveryTime = 4 * time.Minute
)

// Outcome is a drill that has run.
type Outcome struct {
	Plan
	Cluster    string    `json:"cluster"`
	Collection string    `json:"collection"`
	Since      time.Time `json:"since"`
	Until      time.Time `json:"until"`
	// Undone is whether the fault and the collection are gone, even if the run was cut short.
	Undone bool `json:"-"`
}

// Check refuses any cluster but one that helio made on this machine.
func Check(c *cluster.Cluster) error {
	switch {
	case c.Adopted || c.Provider != lifecycle.DefaultProvider:
		return fmt.Errorf("%s is not a cluster that helio made on this machine, and a drill harms no other; `helio demo` makes one", c.Name)
	case c.Nodes < 2:
		return fmt.Errorf("%s has one node, and a drill needs two; `helio demo` makes such a cluster", c.Name)
	}
	return nil
}

// Run runs a drill on a collection of its own. It needs the home's lock. However it ends, it undoes what it did.
func Run(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, plan Plan) (outcome Outcome, err error) {
	if err := Check(c); err != nil {
		return outcome, err
	}
	outcome = Outcome{Plan: plan, Cluster: c.Name, Since: time.Now().UTC().Truncate(time.Second)}
	s, err := openStage(ctx, m, c, plan.Seed)
	if err != nil {
		return outcome, err
	}
	outcome.Collection = s.collection
	defer func() {
		undoing, cancel := context.WithTimeout(context.WithoutCancel(ctx), recoveryTime)
		defer cancel()
		left := m.Report.During("Undoing it", func() error { return s.clear(undoing) })
		err, outcome.Undone = errors.Join(err, left), left == nil
		outcome.Until = time.Now().UTC().Truncate(time.Second)
	}()
	if err := m.Report.During("Loading the collection "+s.collection, func() error { return s.set(ctx, plan.fault.stage) }); err != nil {
		return outcome, err
	}
	if err := m.Report.During("Sending ordinary traffic", func() error { return during(ctx, calmTime, s.ordinaryTraffic) }); err != nil {
		return outcome, err
	}
	return outcome, m.Report.During(fmt.Sprintf("Running the drill for %s", plan.fault.lasts), func() error { return s.play(ctx, plan.fault) })
}

func (s *stage) play(ctx context.Context, f fault) error {
	var both errgroup.Group
	traffic, stop := context.WithCancel(ctx)
	defer stop()
	if !f.alone {
		both.Go(func() error { return s.ordinaryTraffic(traffic) })
	}
	err := during(ctx, f.lasts, func(ctx context.Context) error { return f.provoke(ctx, s) })
	if err == nil {
		err = s.awaitRecovery(ctx)
	}
	if err == nil {
		err = during(ctx, shippingTime, func(ctx context.Context) error { <-ctx.Done(); return nil })
	}
	stop()
	return errors.Join(err, both.Wait())
}

// during runs something that ends with its context, for a length of time.
func during(ctx context.Context, length time.Duration, run func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	return errors.Join(run(limited), ctx.Err())
}

// awaitRecovery waits until every service is up, and every replica active.
func (s *stage) awaitRecovery(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, recoveryTime)
	defer cancel()
	for {
		_, _, err := s.processes(ctx)
		if err == nil {
			var all []fleet.CollectionSummary
			all, err = fleet.ListCollections(ctx, s.solr)
			for _, collection := range all {
				// One that was degraded before is not the drill's to wait for.
				if collection.ActiveReplicas < collection.Replicas && !s.degraded[collection.Name] {
					err = fmt.Errorf("%s has %d of %d replicas active", collection.Name, collection.ActiveReplicas, collection.Replicas)
				}
			}
		}
		if err == nil {
			return nil
		}
		if !delay.For(ctx, time.Second) {
			return fmt.Errorf("the cluster has not recovered: %w", err)
		}
	}
}

// fork gives a goroutine random numbers of its own.
func (s *stage) fork() *rand.Rand { return rand.New(rand.NewPCG(s.seed, s.forks.Add(1))) }
