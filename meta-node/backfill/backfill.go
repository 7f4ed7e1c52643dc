// Package backfill keeps the import of a node's file from storing again what that node has shipped.
package backfill

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"helioscope/meta-node/console"
	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// margin is how far the order of a stream's times can differ from that of its numbers.
const margin = 2 * time.Second

// Backfill is one node's account.
type Backfill struct {
	store.Producer
	logs store.Searcher
	// complete has the times of which the ledger shows every line of Solr's log to be accounted for.
	complete []timerange.Range
	coming   onTheirWay
}

// Find returns the account of the node that these labels name, or nil if they name none in the ledger.
func Find(ctx context.Context, logs console.Client, wanted store.Producer) (*Backfill, error) {
	if wanted.Node == "" && wanted.Host == "" {
		return nil, nil
	}
	report, err := logs.Verify(ctx, timerange.Range{})
	if err != nil {
		return nil, err
	}
	var names []string
	nodes := slices.DeleteFunc(report.Nodes, func(node ledger.Node) bool {
		differs := func(want, have string) bool { return want != "" && want != have }
		if strings.HasSuffix(node.Node, event.AgentSuffix) || differs(wanted.Cluster, node.Cluster) || differs(wanted.Host, node.Host) {
			return true
		}
		names = append(names, node.Node)
		return differs(wanted.Node, node.Node)
	})
	switch {
	case len(nodes) > 1:
		return nil, fmt.Errorf("several nodes fit: %s; give --node and --cluster of the one whose file this is", strings.Join(names, ", "))
	case len(nodes) == 0:
		return nil, nil
	}
	coming, err := findOnTheirWay(ctx, logs, nodes[0])
	if err != nil {
		return nil, err
	}
	b := &Backfill{Producer: nodes[0].Producer, logs: logs, coming: coming}
	for _, stream := range nodes[0].Streams {
		// A stream that ships only warnings is complete without most of the file.
		all, err := shipsInfo(ctx, logs, stream)
		if err != nil {
			return nil, err
		}
		if all {
			b.complete = append(b.complete, completeSpans(stream)...)
		}
	}
	return b, nil
}

func shipsInfo(ctx context.Context, logs store.Searcher, stream ledger.Stream) (bool, error) {
	lines, err := logs.Count(ctx, "level:INFO stream:"+query.Quote(stream.ID), stream.Range)
	return lines > 0, err
}

// isAppended tells whether an event is of the kind that an appender ships at its usual level.
func isAppended(e *event.Event) bool {
	return e.Source == "solr" && e.Level != "DEBUG" && e.Level != "TRACE"
}

// onTheirWay is the newest lines of a running node, which are not in the store yet and will be.
type onTheirWay struct {
	// since is zero for a node that is not running.
	since time.Time
	info  bool
}

func (w onTheirWay) has(e *event.Event) bool {
	return !w.since.IsZero() && !e.Time.Before(w.since) && isAppended(e) && (w.info || e.Level != "INFO")
}

func findOnTheirWay(ctx context.Context, logs store.Searcher, node ledger.Node) (onTheirWay, error) {
	if node.State != ledger.Running {
		return onTheirWay{}, nil
	}
	latest := node.Streams[len(node.Streams)-1]
	// What it logged before its last heartbeat is in the store or lost, unless some of that is pending.
	since := node.LastHeard.Add(-margin)
	if latest.Pending > 0 && latest.Missing+latest.Shed == 0 && !latest.Until.IsZero() && latest.Until.Before(since) {
		since = latest.Until
	}
	info, err := shipsInfo(ctx, logs, latest)
	return onTheirWay{since: since, info: info}, err
}

// completeSpans are those between a stream's gaps. The ledger does not say when events were shed, rejected or filled in.
func completeSpans(stream ledger.Stream) (spans []timerange.Range) {
	if stream.Shed+stream.Rejected+stream.Filled > 0 || stream.GapCount > len(stream.Gaps) || stream.Since.IsZero() {
		return nil
	}
	since := stream.Since
	for _, gap := range stream.Gaps {
		if !gap.After.IsZero() {
			spans = append(spans, timerange.Range{Since: since.Add(margin), Until: gap.After.Add(-margin)})
		}
		since = gap.Before
		if since.IsZero() {
			return spans
		}
	}
	return append(spans, timerange.Range{Since: since.Add(margin), Until: stream.Until.Add(-margin)})
}

type line struct {
	millis                int64
	source, level, thread string
}

func lineOf(e *event.Event) line { return line{e.Time.UnixMilli(), e.Source, e.Level, e.Thread} }

// Filter drops the events of the complete times, and compares each other one with what the store has.
// It labels the rest as the node's.
func (b *Backfill) Filter(ctx context.Context, events []event.Event) (wanted []event.Event, _ error) {
	var span timerange.Range
	for _, e := range events {
		isComplete := slices.ContainsFunc(b.complete, func(complete timerange.Range) bool { return complete.Contains(e.Time) })
		if isComplete && isAppended(&e) || b.coming.has(&e) {
			continue
		}
		if span.Since.IsZero() || e.Time.Before(span.Since) {
			span.Since = e.Time
		}
		if e.Time.After(span.Until) {
			span.Until = e.Time
		}
		e.Cluster, e.Host, e.Node = b.Cluster, b.Host, b.Node
		wanted = append(wanted, e)
	}
	if wanted == nil {
		return nil, nil
	}
	var sources []string
	for _, e := range wanted {
		if !slices.Contains(sources, e.Source) {
			sources = append(sources, e.Source)
		}
	}
	stored := map[line]int{}
	text := fmt.Sprintf("cluster:%s node:%s -origin:%s source:(%s)", query.Quote(b.Cluster), query.Quote(b.Node), event.OriginImport, strings.Join(sources, " OR "))
	_, err := b.logs.Search(ctx, text, span, math.MaxInt, func(e *event.Event) error {
		stored[lineOf(e)]++
		return nil
	})
	return slices.DeleteFunc(wanted, func(e event.Event) bool {
		stored[lineOf(&e)]--
		return stored[lineOf(&e)] >= 0
	}), err
}
