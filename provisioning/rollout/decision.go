// Package rollout decides in which order servers that stand in for each other restart, and when.
// Reading a cluster's state is apart from deciding, which is a pure function of that state.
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
	// Reason follows the server's name in a sentence.
	Reason string
	// Harmful marks a Restart that only force allows.
	Harmful bool
	// Patience is how long a Wait is worth.
	Patience time.Duration
}

const (
	statePatience    = 20 * time.Second
	electionPatience = time.Minute
	recoveryPatience = time.Hour
)

func waitFor(patience time.Duration, server, format string, args ...any) Decision {
	return Decision{Verdict: Wait, Server: server, Patience: patience, Reason: fmt.Sprintf(format, args...)}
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
	if solr, isSolr := after.(Solr); isSolr && !solr.Known {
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
