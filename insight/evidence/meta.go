package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/pipelines/store/reading"
	"helioscope/platform/promapi"
	"helioscope/platform/timerange"
)

const (
	maxClusters = 20
	// metricsTimeout bounds the wait for one cluster's metrics. After it, the diagnosis goes on with the logs.
	metricsTimeout = 20 * time.Second
)

// ErrNoSuchCluster is the error for a name that has neither logs nor metrics in the range.
var ErrNoSuchCluster = errors.New("no such cluster")

// Meta gathers evidence on a meta node.
type Meta struct {
	Logs           LogReader
	Metrics        promapi.Client
	ScrapeInterval time.Duration
	// Queries are in PromQL, by name. $cluster and $ensemble stand for matchers, and $window and $step for lengths of time.
	// $ofEnsemble also matches the ensemble's series that have no cluster label, as its alerts have none.
	Queries map[string]string
}

// scope is a Solr cluster and its ensemble. Imported logs can be of the cluster "".
type scope struct{ cluster, ensemble string }

// Gather returns the evidence of each Solr cluster, or of those that have a name or an ensemble of that name.
// If the store is down or the metrics cannot be read it says so in Lacks, and with both it fails.
func (m Meta) Gather(ctx context.Context, name string, span timerange.Range) ([]*Evidence, error) {
	scopes, logsErr, metricsErr := m.scopes(ctx, span)
	if logsErr != nil && (metricsErr != nil || !errors.Is(logsErr, store.ErrUnavailable)) {
		return nil, logsErr
	}
	if name != "" {
		var known []string
		for _, s := range scopes {
			known = append(known, s.cluster)
		}
		scopes = slices.DeleteFunc(scopes, func(s scope) bool { return s.cluster != name && s.ensemble != name })
		if len(scopes) == 0 {
			if unread := cmp.Or(metricsErr, logsErr); unread != nil {
				return nil, fmt.Errorf("nothing of %.60q was found in this time range, but not all could be read: %w", name, unread)
			}
			return nil, fmt.Errorf("%w as %.60q has logs or metrics in this time range; those that have are %q", ErrNoSuchCluster, name, known)
		}
	}
	if len(scopes) == 0 {
		scopes = []scope{{}}
	}
	var all []*Evidence
	for _, s := range scopes[:min(len(scopes), maxClusters)] {
		ev := &Evidence{Cluster: s.cluster, Span: span}
		var both errgroup.Group
		if logsErr == nil {
			both.Go(func() error { return m.readLines(ctx, s, ev) })
		} else {
			ev.Lacks = append(ev.Lacks, "The log store is down, so only metrics were read.")
		}
		if metricsErr == nil && s.cluster != "" {
			// After one failure, the other clusters do not wait for theirs.
			both.Go(func() error {
				metricsErr = m.readMetrics(ctx, s, ev)
				return nil
			})
		}
		err := both.Wait()
		if err == nil && logsErr == nil {
			err = m.readSurroundings(ctx, s, ev)
		}
		switch {
		case err != nil:
			return nil, err
		case metricsErr != nil && logsErr != nil:
			return nil, logsErr
		case errors.Is(metricsErr, promapi.ErrDown):
			ev.Lacks = append(ev.Lacks, "Prometheus is down, so only logs were read.")
		case metricsErr != nil:
			ev.Lacks = append(ev.Lacks, fmt.Sprintf("The metrics are lacking, so only logs were read: %s.", metricsErr))
		case len(ev.Metrics[NodeUp]) == 0:
			ev.Lacks = append(ev.Lacks, "Prometheus has no metrics for this time, so the hosts and Solr's caches were not judged.")
		}
		ev.finish()
		all = append(all, ev)
	}
	if len(scopes) > maxClusters {
		all[0].Lacks = append(all[0].Lacks, fmt.Sprintf("Only %d of %d clusters were read. Name one to read it.", maxClusters, len(scopes)))
	}
	return all, nil
}

func (m Meta) scopes(ctx context.Context, span timerange.Range) (scopes []scope, logsErr, metricsErr error) {
	length := max(span.Until.Sub(span.Since), time.Minute)
	metricsCtx, cancel := context.WithTimeout(ctx, metricsTimeout)
	defer cancel()
	clusters := fmt.Sprintf("group by (cluster, ensemble) (last_over_time(helio_cluster_info[%dms]))", length.Milliseconds())
	attached, metricsErr := m.Metrics.Query(metricsCtx, clusters, span.Until, span.Until, time.Second)
	for _, series := range attached {
		scopes = append(scopes, scope{string(series.Metric["cluster"]), string(series.Metric["ensemble"])})
	}
	search, logsErr := searchOf(span, 1000, "-kind:action -source:zookeeper -source:gc -source:other")
	var logged reading.Values
	if logsErr == nil {
		logged, logsErr = m.Logs.TopValues(ctx, search, []string{"cluster"}, "")
	}
	for _, value := range logged.Fields["cluster"] {
		logged.Total -= value.Count
		if !slices.ContainsFunc(scopes, func(s scope) bool { return s.cluster == value.Value || s.ensemble == value.Value }) {
			scopes = append(scopes, scope{cluster: value.Value})
		}
	}
	if logged.Total > 0 {
		scopes = append(scopes, scope{})
	}
	return scopes, logsErr, metricsErr
}

func searchOf(span timerange.Range, limit int, parts ...string) (reading.Search, error) {
	parsed, err := query.Parse(query.Join(parts...))
	return reading.Search{Query: parsed, Span: span, Limit: limit}, err
}

func (s scope) search() string {
	switch {
	case s.cluster == "":
		return "-cluster:*"
	case s.ensemble == "":
		return "cluster:" + query.Quote(s.cluster)
	}
	return fmt.Sprintf("cluster:%s OR cluster:%s", query.Quote(s.cluster), query.Quote(s.ensemble))
}

// LogReader is what Meta needs of a reading.Reader.
type LogReader interface {
	Search(context.Context, reading.Search) (reading.Page, error)
	First(context.Context, reading.Search) ([]event.Event, error)
	Sample(context.Context, reading.Search) ([]event.Event, int64, error)
	TopValues(context.Context, reading.Search, []string, string) (reading.Values, error)
}
