package evidence

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

const (
	searchesAtOnce = 2
	// mostProbes bounds the searches for silences.
	mostProbes = 60
)

func (m Meta) readLines(ctx context.Context, s scope, ev *Evidence) error {
	found := make([][]*Line, len(strata))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(searchesAtOnce)
	for i, stratum := range strata {
		group.Go(func() error {
			search, err := searchOf(ev.Span, stratum.most, s.search(), stratum.search)
			if stratum.early {
				search.Span.Since = ev.Span.Since.Add(-LookBack)
			}
			if err != nil {
				return err
			}
			events, total, err := m.Logs.Sample(groupCtx, search)
			for j := range events {
				e, kind := &events[j], enrich.MeaningOf(&events[j])
				if stratum.holds(e, kind) {
					e.Node = writerOf(e)
					found[i] = append(found[i], newLine(e, kind, max(float64(total)/float64(len(events)), 1)))
				}
			}
			return err
		})
	}
	group.Go(func() error {
		// A quiet JVM can go long without a pause.
		search, err := searchOf(timerange.Range{Since: ev.Span.Since.Add(-24 * time.Hour), Until: ev.Span.Until}, 1000, s.search(), "kind:pause")
		if err != nil {
			return err
		}
		values, err := m.Logs.TopValues(groupCtx, search, []string{"node"}, "")
		for _, node := range values.Fields["node"] {
			ev.PausesLogged = append(ev.PausesLogged, node.Value)
		}
		return err
	})
	err := group.Wait()
	ev.Lines = slices.Concat(found...)
	return err
}

// probe is a time at which a node may have been silent.
type probe struct {
	node, search string
	at           time.Time
}

// readSurroundings reads what no sample can tell: when a node was silent, and what it did last.
func (m Meta) readSurroundings(ctx context.Context, s scope, ev *Evidence) error {
	var probes []probe
	crashes := 0
	for _, line := range ev.Lines {
		own := "source:solr node:" + query.Quote(line.Node)
		if line.Node[:len(unnamed)] == unnamed {
			own = "file:" + query.Quote(line.Field("file"))
		}
		switch line.Is {
		case enrich.Started:
			probes = append(probes, probe{line.Node, own, line.Time.Add(-time.Millisecond)})
		case enrich.SessionUnheard:
			probes = append(probes, probe{line.Node, own, line.Time.Add(-wakingTime)})
		case enrich.OutOfMemory:
			crashes++
			if crashes <= mostCrashes {
				if err := m.readLastRequests(ctx, s, ev, line); err != nil {
					return err
				}
			}
		}
	}
	for _, series := range ev.Metrics[unansweredAt] {
		for i, point := range series.Points {
			node := series.Labels["node"]
			if i == 0 || point.Time.Sub(series.Points[i-1].Time) > ev.Step {
				probes = append(probes, probe{node, "source:solr node:" + query.Quote(node), time.UnixMilli(int64(1000*point.Value) + 1000)})
			}
		}
	}
	slices.SortFunc(probes, func(a, b probe) int { return b.at.Compare(a.at) })
	if len(probes) > mostProbes {
		probes, ev.Lacks = probes[:mostProbes], append(ev.Lacks, "There are too many restarts and lost sessions to look into all. Choose a shorter time range for the earlier ones.")
	}
	for _, p := range probes {
		if err := m.readSilence(ctx, s, ev, p); err != nil {
			return err
		}
	}
	return nil
}

func (m Meta) newest(ctx context.Context, span timerange.Range, limit int, parts ...string) ([]event.Event, error) {
	search, err := searchOf(span, limit, parts...)
	if err != nil {
		return nil, err
	}
	page, err := m.Logs.Search(ctx, search)
	return page.Events, err
}

func (m Meta) readSilence(ctx context.Context, s scope, ev *Evidence, p probe) error {
	before, err := m.newest(ctx, timerange.Range{Since: ev.Span.Since.Add(-LookBack), Until: p.at}, 1, s.search(), p.search)
	if err != nil || len(before) == 0 {
		return err
	}
	search, _ := searchOf(timerange.Range{Since: p.at.Add(time.Millisecond)}, 1, s.search(), p.search) // It has just been parsed.
	after, err := m.Logs.First(ctx, search)
	silence := Silence{Node: p.node, From: before[0].Time, Serving: before[0].QTime.Valid}
	if len(after) > 0 {
		silence.To = after[0].Time
	}
	ev.Silences = append(ev.Silences, silence)
	return err
}

func (m Meta) readLastRequests(ctx context.Context, s scope, ev *Evidence, crash *Line) error {
	parts := []string{s.search(), "kind:query OR (kind:update is_shard:false) -logger:SlowRequest"}
	if crash.Node[:len(unnamed)] != unnamed {
		parts = append(parts, "node:"+query.Quote(crash.Node))
	}
	// A crash file has its time to the second.
	requests, err := m.newest(ctx, timerange.Range{Since: crash.Time.Add(-LookBack), Until: crash.Time.Add(time.Second)}, 10*lastRequests, parts...)
	for i := range requests {
		requests[i].Node = writerOf(&requests[i])
		ev.LastRequests = append(ev.LastRequests, newLine(&requests[i], enrich.MeaningOf(&requests[i]), 1))
	}
	return err
}
