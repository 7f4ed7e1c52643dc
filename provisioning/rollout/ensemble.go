package rollout

import (
	"fmt"
	"slices"
)

// Mode is a ZooKeeper server's role in its quorum.
type Mode int

// The modes, in the order in which they restart.
const (
	Outside Mode = iota
	Follower
	Leader
)

var modeReasons = map[Mode]string{Outside: "is outside the quorum", Follower: "is a follower", Leader: "is the leader"}

// Ensemble is the State of a ZooKeeper ensemble. It has every server.
type Ensemble map[string]Mode

// Idle implements State.
func (e Ensemble) Idle(server string) []string {
	if e[server] == Outside {
		return []string{"its place in the quorum"}
	}
	return nil
}

// Next implements State. The leader goes last, so that there is one election.
func (e Ensemble) Next(pending []string, force bool) Decision {
	// expected also counts the servers that are outside the quorum now, and may join it when they restart.
	var serving, expected int
	for server, mode := range e {
		if mode != Outside {
			serving++
		}
		if mode != Outside || slices.Contains(pending, server) {
			expected++
		}
	}
	quorum := len(e)/2 + 1
	byMode := func(a, b string) int { return int(e[a] - e[b]) }
	first, last := slices.MinFunc(pending, byMode), slices.MaxFunc(pending, byMode)
	needed := fmt.Sprintf("is needed for the quorum: %d of %d servers are in it, and it takes %d", serving, len(e), quorum)
	switch {
	case e[last] != Outside && expected <= quorum && !force:
		return Decision{Verdict: Refuse, Server: last, Reason: needed}
	case e[first] == Outside || serving > quorum:
		return Decision{Verdict: Restart, Server: first, Reason: modeReasons[e[first]]}
	case len(e) > quorum:
		// A server may be on its way back.
		return waitFor(electionTimeout, first, "%s", needed)
	}
	return Decision{Server: first, Reason: needed}.forced()
}
