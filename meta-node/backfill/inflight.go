package backfill

import (
	"context"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store/reading"
)

func shipsInfo(ctx context.Context, logs reading.Searcher, stream ledger.Stream) (bool, error) {
	lines, err := logs.Count(ctx, "level:INFO stream:"+query.Quote(stream.ID), stream.Range)
	return lines > 0, err
}

// isAppended tells whether an event is of the kind that an appender ships at its usual level.
func isAppended(e *event.Event) bool {
	return e.Source == "solr" && e.Level != "DEBUG" && e.Level != "TRACE"
}

// inFlight is the newest lines of a running node, which are not in the store yet and will be.
type inFlight struct {
	// since is zero for a node that is not running.
	since time.Time
	// info says that the node ships its INFO lines.
	info bool
}

func (f inFlight) has(e *event.Event) bool {
	return !f.since.IsZero() && !e.Time.Before(f.since) && isAppended(e) && (f.info || e.Level != "INFO")
}

func findInFlight(ctx context.Context, logs reading.Searcher, node ledger.Node) (inFlight, error) {
	if node.State != ledger.Running {
		return inFlight{}, nil
	}
	latest := node.Streams[len(node.Streams)-1]
	// What it logged before its last heartbeat is in the store or lost, unless some of that is pending.
	since := node.LastHeard.Add(-margin)
	if latest.Pending > 0 && latest.Missing+latest.Shed == 0 && !latest.Until.IsZero() && latest.Until.Before(since) {
		since = latest.Until
	}
	info, err := shipsInfo(ctx, logs, latest)
	return inFlight{since: since, info: info}, err
}
