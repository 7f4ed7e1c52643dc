package evidence

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// The metrics that are read whatever Meta.Queries has.
const (
	// NodeUp is 1 for a node that answered throughout a step.
	NodeUp       = "node up"
	unansweredAt = "unanswered at"
)

const mostPoints = 720

// readMetrics leaves the evidence with no metrics if it fails, as the rules would take a missing one for a quiet one.
func (m Meta) readMetrics(ctx context.Context, s scope, ev *Evidence) error {
	scrape := cmp.Or(m.ScrapeInterval, 15*time.Second)
	ev.Step = scrape * (ev.Span.Until.Sub(ev.Span.Since)/mostPoints/scrape + 1)
	// A rate needs two samples, though scrapes are not quite even.
	ev.Window, ev.Metrics = ev.Step+scrape*5/4, map[string][]Series{}
	fill := strings.NewReplacer(
		"$cluster", "cluster="+strconv.Quote(s.cluster), "$ensemble", "cluster="+strconv.Quote(cmp.Or(s.ensemble, s.cluster)),
		"$ofEnsemble", "ensemble="+strconv.Quote(cmp.Or(s.ensemble, s.cluster))+", cluster=~"+strconv.Quote("|"+regexp.QuoteMeta(s.ensemble)),
		"$window", fmt.Sprintf("%dms", ev.Window.Milliseconds()), "$step", fmt.Sprintf("%dms", ev.Step.Milliseconds()),
	)
	queries := map[string]string{
		NodeUp:       "min by (host, node) (min_over_time(helio_node_up{$cluster}[$step]) or helio_node_up{$cluster})",
		unansweredAt: "timestamp(helio_node_up{$cluster}) and helio_node_up{$cluster} == 0",
	}
	maps.Copy(queries, m.Queries)
	// The last step ends with the range, as what is newest matters most.
	start := ev.Span.Until.Add(-ev.Step * (ev.Span.Until.Sub(ev.Span.Since)/ev.Step + 1))
	ctx, cancel := context.WithTimeout(ctx, metricsTimeout)
	defer cancel()
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(searchesAtOnce)
	for name, text := range queries {
		group.Go(func() error {
			matrix, err := m.Metrics.Query(ctx, fill.Replace(text), start, ev.Span.Until, ev.Step)
			mutex.Lock()
			defer mutex.Unlock()
			for _, stream := range matrix {
				series := Series{Labels: map[string]string{}}
				for label, value := range stream.Metric {
					series.Labels[string(label)] = string(value)
				}
				for _, sample := range stream.Values {
					value := float64(sample.Value)
					if !math.IsNaN(value) && !math.IsInf(value, 0) {
						series.Points = append(series.Points, Point{sample.Timestamp.Time().UTC(), value})
					}
				}
				ev.Metrics[name] = append(ev.Metrics[name], series)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		ev.Metrics, ev.Step, ev.Window = nil, 0, 0
		return err
	}
	return nil
}
