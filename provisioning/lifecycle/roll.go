package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/service"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/rollout"
)

const (
	rollPollInterval = time.Second
	// settlePatience is how long a ready server may take to serve again all that it served.
	settlePatience = time.Minute
)

// ErrNotBack is matched by the error for a service that was started and does not work.
var ErrNotBack = errors.New("a service has not come back")

type notBack struct{ error }

func (notBack) Is(target error) bool { return target == ErrNotBack }

// roll restarts a cluster's Solr nodes or ZooKeeper servers one at a time, each when the others can do without it.
type roll struct {
	*Manager
	cluster *cluster.Cluster
	servers []service.Service
	// force accepts harm, with a warning.
	force bool
	// queue waits for its turns. They begin when all of after is ready.
	queue, after []*launch
	// beforeStop, if set, is called before each turn.
	beforeStop func() error
	pause      clientPause
}

// isServer tells the services that roll from those that merely take turns.
func isServer(svc service.Service) bool {
	return svc.Site.Service == "solr" && svc.Ready.SolrURL != "" || svc.Site.Service == "zookeeper" && svc.Ready.Address != ""
}

func (m *Manager) newRoll(c *cluster.Cluster, services []service.Service, force bool) *roll {
	return &roll{Manager: m, cluster: c, force: force, servers: slices.DeleteFunc(slices.Clone(services), func(svc service.Service) bool { return !isServer(svc) })}
}

// solr returns a client of the servers, and their names by their addresses.
func (r *roll) solr() (*solrapi.Client, map[string]string) {
	members := map[string]string{}
	for _, node := range r.servers {
		members[node.Ready.SolrURL] = node.Site.Name
	}
	client := r.servers[0].Ready.Access.Client(slices.Sorted(maps.Keys(members))...)
	client.Transport.DialContext, client.Transport.DisableKeepAlives = r.cluster.Dial, true
	return client, members
}

func (r *roll) observe(ctx context.Context) rollout.State {
	switch {
	case r.imagine != nil:
		return r.imagine(r.cluster)
	case r.cluster.Role == cluster.ZooKeeper:
		return rollout.ObserveEnsemble(ctx, r.servers)
	}
	client, members := r.solr()
	return rollout.ObserveSolr(ctx, client, members)
}

// handOver is a courtesy to clients: a node that stops without it causes the same elections.
func (r *roll) handOver(ctx context.Context, l *launch, state rollout.State) {
	if solr, isSolr := state.(rollout.Solr); !isSolr || !solr.Live[l.svc.Site.Name] || r.imagine != nil {
		return
	}
	client, _ := r.solr()
	if err := rollout.HandOver(ctx, client, l.svc.Ready.SolrURL); err != nil && ctx.Err() == nil {
		r.Report.Say("warning: %s could not hand the lead of its shards over, so a few updates may fail: %v", l.label, err)
	}
}

// check refuses a roll that could not end without harm.
func (r *roll) check(ctx context.Context, pending []string) error {
	if r.force || len(pending) == 0 {
		return nil
	}
	step := r.observe(ctx).Next(pending, false)
	if step.Verdict == rollout.Refuse && ctx.Err() == nil {
		return r.refusal(step, "Nothing was changed")
	}
	return ctx.Err()
}

func (r *roll) refusal(step rollout.Decision, outcome string) error {
	remedy := "add a replica on another node or bring one back (see `helio collection health " + r.cluster.Name + "`)"
	if r.cluster.Role == cluster.ZooKeeper {
		remedy = "bring back the servers that are down (see `helio status " + r.cluster.Name + "`)"
	}
	return fmt.Errorf("%s/%s cannot restart, as it %s.\n%s. Either %s, or give --force to accept the outage", r.cluster.Name, step.Server, step.Reason, outcome, remedy)
}

func (r *roll) run(ctx context.Context) error {
	if len(r.queue) == 0 {
		return nil
	}
	s, err := r.Settings(r.cluster)
	if err != nil {
		return err
	}
	if err := awaitAll(ctx, r.after); err != nil {
		return err
	}
	r.pause = newClientPause(r.cluster, s)
	// An interrupted roll may have restarted any of these a moment ago.
	r.pause.noteBack(namesOf(r.after)...)
	for len(r.queue) > 0 {
		state, step, err := r.awaitTurn(ctx)
		if err != nil {
			return err
		}
		at := slices.Index(namesOf(r.queue), step.Server)
		l := r.queue[at]
		if step.Harmful {
			r.Report.Say("warning: %s restarts though it %s", l.label, step.Reason)
		} else if l.why == askedFor {
			l.why = "it " + step.Reason
		}
		if r.beforeStop != nil {
			if err := r.beforeStop(); err != nil {
				return err
			}
		}
		r.handOver(ctx, l, state)
		if err := r.restart(ctx, l); err != nil {
			return err
		}
		if err := r.settle(ctx, l, state); err != nil {
			return err
		}
		r.markUp(l)
		r.pause.noteBack(step.Server)
		r.queue = slices.Delete(r.queue, at, at+1)
	}
	return nil
}

func (r *roll) awaitTurn(ctx context.Context) (rollout.State, rollout.Decision, error) {
	var waiting rollout.Decision
	var since, reminded time.Time
	for {
		state := r.observe(ctx)
		step := state.Next(namesOf(r.queue), r.force)
		if step.Patience != waiting.Patience {
			waiting, since = step, time.Now()
		}
		partner, left := r.pause.before(step.Server, state)
		switch overdue := time.Since(since) > step.Patience; {
		case ctx.Err() != nil, step.Verdict == rollout.Restart && left <= 0:
			return state, step, ctx.Err()
		case step.Verdict == rollout.Restart:
			r.Report.Say("%s/%s: waiting %s for clients to use %s again (solr.restart_pause)", r.cluster.Name, step.Server, left.Round(time.Second), partner)
			delay.For(ctx, left)
			continue
		case overdue && r.force:
			step.Harmful = true
			return state, step, nil
		case overdue || step.Verdict == rollout.Refuse:
			return state, step, r.refusal(step, "Not restarted yet: "+strings.Join(namesOf(r.queue), ", "))
		case time.Since(reminded) > reminderInterval:
			r.Report.Say("%s/%s: waiting, as it %s", r.cluster.Name, step.Server, step.Reason)
			reminded = time.Now()
		}
		delay.For(ctx, rollPollInterval)
	}
}

// settle waits until a server serves all that it did before. A Solr node is ready even if a core has failed to load.
func (r *roll) settle(ctx context.Context, l *launch, before rollout.State) error {
	name := l.svc.Site.Name
	for began := time.Now(); ; delay.For(ctx, rollPollInterval) {
		lost := rollout.Lost(before, r.observe(ctx), name)
		if lost == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		if time.Since(began) > settlePatience {
			return notBack{fmt.Errorf("%s has come back without %s.\n%s\nMend the cause and run the same command again", l.label, strings.Join(lost, ", "), l.runner.LogTail(ctx, l.svc))}
		}
	}
}

func namesOf(launches []*launch) (names []string) {
	for _, l := range launches {
		names = append(names, l.svc.Site.Name)
	}
	return names
}
