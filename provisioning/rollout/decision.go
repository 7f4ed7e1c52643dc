// Package rollout restarts Solr nodes and ZooKeeper servers one at a time, without an outage.
// A Group reads the servers' state, a pure function of that State decides which is next, and a Roll carries it out.
package rollout

import (
	"fmt"
	"slices"
	"time"
)

// State is what a group of servers was seen to do at one moment. Servers go by their members' names.
type State interface {
	// Next decides about the servers that have yet to restart, of which there is at least one.
	// With force, harm that waiting cannot prevent is accepted.
	Next(pending []string, force bool) Decision
	// Idle names what a server should serve and does not.
	Idle(server string) []string
}

// Verdict is what to do now.
type Verdict string

// The verdicts.
const (
	Restart Verdict = "restart"
	// Wait is for harm that may pass.
	Wait Verdict = "wait"
	// Refuse is for harm that the roll would do, sooner or later, in any order.
	Refuse Verdict = "refuse"
)

// Decision is the next step of a roll.
type Decision struct {
	Verdict Verdict
	// Server is the one to restart, or the one that cannot be.
	Server string
	// Reason completes a sentence that starts with the server's name, as in "is the leader".
	Reason string
	// Harmful marks a Restart that only force allows.
	Harmful bool
	// Timeout is how long to go on after a Wait, before giving up.
	Timeout time.Duration
}

const (
	stateTimeout    = 20 * time.Second
	electionTimeout = time.Minute
	recoveryTimeout = time.Hour
)

func waitFor(timeout time.Duration, server, format string, args ...any) Decision {
	return Decision{Verdict: Wait, Server: server, Timeout: timeout, Reason: fmt.Sprintf(format, args...)}
}

func (d Decision) forced() Decision {
	return Decision{Verdict: Restart, Server: d.Server, Reason: d.Reason, Harmful: true}
}

// Lost names what a server served in one state, and does not in a later one.
func Lost(before, after State, server string) (lost []string) {
	solr, isSolr := before.(Solr)
	if isSolr && !solr.Known {
		return nil
	}
	solr, isSolr = after.(Solr)
	if isSolr && !solr.Known {
		return []string{"the cluster's state"}
	}
	idle := before.Idle(server)
	for _, duty := range after.Idle(server) {
		if !slices.Contains(idle, duty) {
			lost = append(lost, duty)
		}
	}
	return lost
}
