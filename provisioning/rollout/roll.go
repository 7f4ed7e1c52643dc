package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/progress"
)

const (
	pollInterval     = time.Second
	reminderInterval = 30 * time.Second
	// settleTimeout is how long a ready server may take to serve again all that it served.
	settleTimeout = time.Minute
	// solrJRecheck is how often SolrJ tries the replicas that it has found down. Until then it sends their updates to
	// the shard's other replicas, whichever leads, and does not always try again when one of those has stopped.
	solrJRecheck = time.Minute
)

var errNotYet = errors.New("not yet")

// Server is one member that a Roll restarts.
type Server interface {
	// Label names it in messages.
	Label() string
	// Restart returns when it is ready again. step is the decision that gave it its turn.
	Restart(ctx context.Context, step Decision) error
	// Finish ends its turn. lost names what it served before and has not got back. An error ends the roll.
	Finish(ctx context.Context, lost []string) error
}

// Roll restarts a cluster's servers one at a time, each when the others can do without it.
type Roll struct {
	Cluster *cluster.Cluster
	Group   Group
	Report  *progress.Reporter
	// Force accepts an outage, with a warning.
	Force bool
	// Pause is solr.restart_pause: how long clients get to use a restarted node again, before a node that shares a shard
	// with it stops. If it is negative, the roll chooses.
	Pause time.Duration
	// BeforeStop, if set, is called before each server's turn.
	BeforeStop func() error

	pending []string
	servers map[string]Server
	// backAt is when each server came back.
	backAt map[string]time.Time
}

// Check refuses a roll of these servers if it could not end without an outage. It changes nothing.
func (r *Roll) Check(ctx context.Context, pending []string) error {
	if r.Force || len(pending) == 0 {
		return nil
	}
	step := r.Group.Observe(ctx).Next(pending, false)
	if step.Verdict == Refuse && ctx.Err() == nil {
		return r.refusal(step, "Nothing was changed")
	}
	return ctx.Err()
}

// Plan returns the order in which these servers would restart, if the cluster stayed as it is now.
func (r *Roll) Plan(ctx context.Context, pending []string) (steps []Decision) {
	if len(pending) == 0 {
		return nil
	}
	state := r.Group.Observe(ctx)
	for len(pending) > 0 {
		step := state.Next(pending, r.Force)
		steps = append(steps, step)
		pending = without(pending, step.Server)
	}
	return steps
}

func without(names []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == unwanted })
}

func (r *Roll) refusal(step Decision, outcome string) error {
	remedy := "add a replica on another node or bring one back (see `helio collection health " + r.Cluster.Name + "`)"
	if r.Cluster.Role == cluster.ZooKeeper {
		remedy = "bring back the servers that are down (see `helio status " + r.Cluster.Name + "`)"
	}
	return fmt.Errorf("%s/%s cannot restart, as it %s.\n%s. Either %s, or give --force to accept the outage",
		r.Cluster.Name, step.Server, step.Reason, outcome, remedy)
}

// Add queues a server under its member's name.
func (r *Roll) Add(name string, server Server) {
	if r.servers == nil {
		r.servers = map[string]Server{}
	}
	r.servers[name] = server
	r.pending = append(r.pending, name)
}

// Run restarts the queued servers. recent names others, which an interrupted roll may have restarted a moment ago.
func (r *Roll) Run(ctx context.Context, recent []string) error {
	if r.Pause < 0 && r.Cluster.Needs(cluster.SafeRestarts) {
		r.Pause = solrJRecheck
	}
	r.backAt = map[string]time.Time{}
	for _, name := range recent {
		r.backAt[name] = time.Now()
	}
	for len(r.pending) > 0 {
		state, step, err := r.awaitTurn(ctx)
		if err != nil {
			return err
		}
		if err := r.restart(ctx, state, step); err != nil {
			return err
		}
		r.backAt[step.Server] = time.Now()
		r.pending = without(r.pending, step.Server)
	}
	return nil
}

// awaitTurn waits until one of the pending servers may restart, and returns that decision with the state behind it.
func (r *Roll) awaitTurn(ctx context.Context) (state State, step Decision, err error) {
	var timeout time.Duration
	var since, reminded time.Time
	err = delay.Poll(ctx, pollInterval, delay.NoTimeout, func() error {
		state = r.Group.Observe(ctx)
		step = state.Next(r.pending, r.Force)
		// Another kind of wait, such as for a recovery after an election, gets its own time.
		if step.Timeout != timeout {
			timeout, since = step.Timeout, time.Now()
		}
		overdue := time.Since(since) > timeout
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case step.Verdict == Restart:
			return r.pauseForClients(ctx, state, step.Server)
		case overdue && r.Force:
			step.Harmful = true
			return nil
		case overdue || step.Verdict == Refuse:
			return delay.Permanent(r.refusal(step, "Not restarted yet: "+strings.Join(r.pending, ", ")))
		case time.Since(reminded) > reminderInterval:
			r.Report.Say("%s/%s: waiting, as it %s", r.Cluster.Name, step.Server, step.Reason)
			reminded = time.Now()
		}
		return errNotYet
	})
	return state, step, err
}

// pauseForClients returns nil if clients have had time to take back the nodes that will stand in for this one.
// If not, it waits that time out and returns errNotYet, because the state has to be read again.
func (r *Roll) pauseForClients(ctx context.Context, state State, node string) error {
	var partner string
	var longest time.Duration
	solr, _ := state.(Solr)
	for _, other := range solr.Partners(node) {
		left := time.Until(r.backAt[other].Add(r.Pause))
		if left > longest {
			partner, longest = other, left
		}
	}
	if longest == 0 {
		return nil
	}
	r.Report.Say("%s/%s: waiting %s for clients to use %s again (solr.restart_pause)",
		r.Cluster.Name, node, longest.Round(time.Second), partner)
	// The caller's poll waits the last interval.
	delay.For(ctx, longest-pollInterval)
	return errNotYet
}

func (r *Roll) restart(ctx context.Context, before State, step Decision) error {
	server := r.servers[step.Server]
	if step.Harmful {
		r.Report.Say("warning: %s restarts though it %s", server.Label(), step.Reason)
	}
	if r.BeforeStop != nil {
		if err := r.BeforeStop(); err != nil {
			return err
		}
	}
	nodes, isSolr := r.Group.(solrGroup)
	if isSolr && before.(Solr).Live[step.Server] {
		// A failure is only a warning, because a node that stops without this causes the same elections.
		if err := nodes.HandOver(ctx, step.Server); err != nil && ctx.Err() == nil {
			r.Report.Say("warning: %s could not hand the lead of its shards over, so a few updates may fail: %v", server.Label(), err)
		}
	}
	if err := server.Restart(ctx, step); err != nil {
		return err
	}
	// A Solr node is ready even if a core has failed to load, so the roll also waits for all that it served before.
	var lost []string
	_ = delay.Poll(ctx, pollInterval, settleTimeout, func() error {
		lost = Lost(before, r.Group.Observe(ctx), step.Server)
		if lost != nil {
			return errNotYet
		}
		return nil
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return server.Finish(ctx, lost)
}
