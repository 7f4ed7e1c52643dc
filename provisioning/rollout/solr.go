package rollout

import (
	"cmp"
	"slices"
)

// Solr is the State of a SolrCloud cluster.
type Solr struct {
	// Known is false if no node could give the cluster's state.
	Known bool
	// Live has the nodes that ZooKeeper knows to run.
	Live map[string]bool
	// Overseer is "" where there is none, and OverseerKnown is false if asking for it failed.
	Overseer      string
	OverseerKnown bool
	Shards        []Shard
}

// Shard is one shard that takes requests.
type Shard struct {
	// Name is "collection/shard".
	Name     string
	Replicas []Replica
}

// Replica is one copy of a shard.
type Replica struct {
	Core, Node string
	Condition  Condition
	Leader     bool
	// Pull replicas answer queries, and can never lead.
	Pull bool
}

// Condition is what a replica truly does.
type Condition int

// The conditions.
const (
	Down Condition = iota
	// Silent means that ZooKeeper calls it active, but its node has not answered. It may serve, but cannot be relied on.
	Silent
	Recovering
	Active
)

func (r Replica) mayServe() bool { return r.Condition == Active || r.Condition == Silent }

// coresOn lists the cores of a node whose replicas pass a test.
func (s Solr) coresOn(node string, test func(Replica) bool) (cores []string) {
	for _, shard := range s.Shards {
		for _, replica := range shard.Replicas {
			if replica.Node == node && test(replica) {
				cores = append(cores, replica.Core)
			}
		}
	}
	return cores
}

// Idle implements State.
func (s Solr) Idle(node string) []string {
	return s.coresOn(node, func(r Replica) bool { return r.Condition != Active })
}

// Partners are the other nodes of the shards that a node serves.
func (s Solr) Partners(node string) (partners []string) {
	for _, shard := range s.Shards {
		if !slices.ContainsFunc(shard.Replicas, func(r Replica) bool { return r.Node == node && r.mayServe() }) {
			continue
		}
		for _, replica := range shard.Replicas {
			if replica.Node != node && !slices.Contains(partners, replica.Node) {
				partners = append(partners, replica.Node)
			}
		}
	}
	return partners
}

// Next implements State.
func (s Solr) Next(pending []string, force bool) Decision {
	if !s.Known {
		return waitFor(stateTimeout, pending[0], "may have the last active replica of a shard, as no node gives the cluster's state")
	}
	var steps []Decision
	for _, node := range s.order(pending) {
		step := s.judge(node, pending, force)
		if step.Verdict == Refuse {
			return step
		}
		steps = append(steps, step)
	}
	for _, step := range steps {
		if step.Verdict != Restart {
			continue
		}
		// The overseer goes last, unless its restart may mend something.
		if len(pending) == 1 || s.unhealthy(step.Server) {
			return step
		}
		if step.Server == s.Overseer {
			continue
		}
		if !s.OverseerKnown {
			return waitFor(electionTimeout, step.Server, "may be the overseer, as no overseer answers")
		}
		return step
	}
	return steps[0]
}

// unhealthy reports whether a node is dead or has a replica that does not serve. Its restart may then bring that back.
func (s Solr) unhealthy(node string) bool {
	return !s.Live[node] || s.coresOn(node, func(r Replica) bool { return r.Condition <= Silent }) != nil
}

// order puts unhealthy nodes first and the overseer last. Between them, those go first that cause fewer elections.
func (s Solr) order(pending []string) []string {
	type rank struct{ class, leaders int }
	ranks := map[string]rank{}
	for _, node := range pending {
		r := rank{class: 2, leaders: len(s.coresOn(node, func(r Replica) bool { return r.Leader }))}
		switch {
		case !s.Live[node]:
			r.class = 0
		case s.unhealthy(node):
			r.class = 1
		case node == s.Overseer:
			r.class = 3
		}
		ranks[node] = r
	}
	return slices.SortedStableFunc(slices.Values(pending), func(a, b string) int {
		return cmp.Or(ranks[a].class-ranks[b].class, ranks[a].leaders-ranks[b].leaders)
	})
}

// judge says what stopping one node now would mean for the worst of its shards.
func (s Solr) judge(node string, pending []string, force bool) Decision {
	step := Decision{Verdict: Restart, Server: node, Reason: "is not needed by any shard"}
	switch {
	case !s.Live[node]:
		step.Reason = "is not live"
	case node == s.Overseer:
		step.Reason = "is the overseer, and " + step.Reason
	}
	for _, shard := range s.Shards {
		objection := s.objection(shard, node, pending)
		switch {
		case objection.Verdict == Refuse && !force:
			return objection
		case objection.Verdict == Refuse && step.Verdict == Restart && !step.Harmful:
			step = objection.forced()
		case objection.Verdict == Wait && objection.Timeout > step.Timeout:
			step = objection
		}
	}
	return step
}

// objection says why a shard cannot do without a node now. It is the zero Decision if it can.
func (s Solr) objection(shard Shard, node string, pending []string) Decision {
	var own, others []Replica
	for _, replica := range shard.Replicas {
		if replica.Node != node {
			others = append(others, replica)
		} else if replica.mayServe() {
			own = append(own, replica)
		}
	}
	if own == nil {
		return Decision{}
	}
	recovering := slices.IndexFunc(others, func(r Replica) bool { return r.Condition == Recovering })
	role := "active replica of " + shard.Name
	if slices.ContainsFunc(own, func(r Replica) bool { return !r.Pull }) {
		if slices.ContainsFunc(others, func(r Replica) bool { return r.Pull && r.Condition == Active }) {
			role += " that can lead it and take updates"
		}
		others = slices.DeleteFunc(slices.Clone(others), func(r Replica) bool { return r.Pull })
	}
	covered := slices.ContainsFunc(others, func(r Replica) bool { return r.Condition == Active })
	expected := slices.IndexFunc(others, func(r Replica) bool { return s.Live[r.Node] || slices.Contains(pending, r.Node) })
	switch {
	case !covered && expected < 0:
		return Decision{Verdict: Refuse, Server: node, Reason: "has the last " + role}
	case recovering >= 0:
		return waitFor(recoveryTimeout, node, "shares %s with a replica that is recovering", shard.Name)
	case !covered:
		return waitFor(electionTimeout, node, "has the last %s, until the one on %s is active", role, others[expected].Node)
	case !slices.ContainsFunc(shard.Replicas, func(r Replica) bool { return r.Leader && r.mayServe() }):
		return waitFor(electionTimeout, node, "has a replica of %s, which has no leader", shard.Name)
	}
	return Decision{}
}
