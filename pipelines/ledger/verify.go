package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// SilentAfter is six of the appender's heartbeats.
const SilentAfter = 30 * time.Second

// Verify accounts for the events of every node in a span of time.
func Verify(ctx context.Context, s *store.Store, span timerange.Range) (Report, error) {
	report := Report{Range: span, Nodes: []Node{}}
	streams, err := s.Streams(ctx, span)
	if err != nil {
		return report, err
	}
	retirements, err := s.Retirements(ctx)
	if err != nil {
		return report, err
	}
	byNode := map[store.Producer][]store.Stream{}
	for _, stream := range streams {
		byNode[stream.Producer] = append(byNode[stream.Producer], stream)
	}
	for producer, runs := range byNode {
		node, err := verifyNode(ctx, s, span, producer, runs, retirements)
		if err != nil {
			return report, err
		}
		if len(node.Streams) == 0 {
			continue
		}
		if node.State == Silent {
			report.Silent++
		}
		report.add(node.Counts)
		report.Nodes = append(report.Nodes, node)
	}
	slices.SortFunc(report.Nodes, func(a, b Node) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Host, b.Host), cmp.Compare(a.Node, b.Node))
	})
	return report, nil
}

func verifyNode(
	ctx context.Context, s *store.Store, span timerange.Range, producer store.Producer, runs []store.Stream, retirements []store.Retirement,
) (Node, error) {
	node := Node{Producer: producer}
	slices.SortStableFunc(runs, func(a, b store.Stream) int { return a.Beats.Until.Compare(b.Beats.Until) })
	for _, run := range runs {
		state := stateOf(run, runs, s.Now())
		retired := state != Running && isRetired(run, retirements)
		if retired && state == Silent {
			state = Retired
		}
		if !concerns(run, state, span) {
			continue
		}
		if state == Crashed && isAbandoned(run, runs) {
			run.SettledSeq = run.LastSeq
		}
		stream, err := verifyStream(ctx, s, span, history{Stream: run, retired: retired, previousEnd: previousEnd(run, runs)})
		if err != nil {
			return node, err
		}
		if stream.Produced == 0 && !span.Until.IsZero() && run.Beats.Since.After(span.Until) {
			continue
		}
		stream.State = state
		if node.State != Silent {
			node.State, node.LastHeard = state, run.Heard
		}
		node.add(stream.Counts)
		node.Streams = append(node.Streams, stream)
	}
	return node, nil
}

// stateOf goes by when heartbeats arrived, so neither a backlog nor a node's wrong clock makes it look silent.
func stateOf(run store.Stream, runsOfNode []store.Stream, now time.Time) State {
	switch {
	case run.End != "":
		return State(run.End)
	case run.Heard.IsZero():
		return Unknown
	case now.Sub(run.Heard) < SilentAfter:
		return Running
	case slices.ContainsFunc(runsOfNode, func(later store.Stream) bool { return later.Beats.Since.After(run.Beats.Until) }):
		return Crashed
	}
	return Silent
}

// isRetired goes by either clock: heartbeats can arrive after the retirement from a backlog, and a node's clock can be
// ahead. A run that has gone on since is not retired.
func isRetired(run store.Stream, retirements []store.Retirement) bool {
	return !run.Heard.IsZero() && slices.ContainsFunc(retirements, func(r store.Retirement) bool {
		return r.Covers(run.Producer) && (!run.Heard.After(r.Time) || !run.Beats.Until.After(r.Time))
	})
}

// previousEnd is the time up to which the run before has shipped, or zero. runsOfNode are in order.
func previousEnd(run store.Stream, runsOfNode []store.Stream) (end time.Time) {
	for _, other := range runsOfNode {
		switch {
		case other.Heard.IsZero() || !other.Beats.Until.Before(run.Beats.Since):
		case strings.HasSuffix(run.Node, event.AgentSuffix):
			// An agent can be behind its files, and the last heartbeat of one that crashed is sent by the next.
			end = cmp.Or(other.Stored.Until, other.Beats.Since)
		default:
			end = other.Beats.Until
		}
	}
	return end
}

// isAbandoned tells whether a crashed run's spool will never be sent: a run sends the spools that it finds before
// its own events, and a later one has sent some of its own.
func isAbandoned(run store.Stream, runsOfNode []store.Stream) bool {
	return slices.ContainsFunc(runsOfNode, func(later store.Stream) bool {
		return later.Beats.Since.After(run.Beats.Until) && later.SettledSeq > 0
	})
}

// concerns tells whether a run may have logged in a span. One that started while the broker was away logged before
// its first heartbeat.
func concerns(run store.Stream, state State, span timerange.Range) bool {
	switch {
	case run.InSpan.Last > 0:
		return true
	case state == Unknown:
		// Only the ledger knows it, and not when it ran.
		return span.Since.IsZero() && span.Until.IsZero()
	}
	return state == Silent || state == Running || !run.Beats.Until.Before(span.Since)
}
