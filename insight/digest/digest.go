// Package digest says which queries, filters and errors cost a Solr cluster the most. It takes events one at a time, from
// files or from the store, in bounded memory.
package digest

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
)

// Report is a digest. Its queries are ranked by Sort, and its other lists have the costliest first.
type Report struct {
	// Since and Until are the times of the first and the last event.
	Since    time.Time `json:"since,omitzero"`
	Until    time.Time `json:"until,omitzero"`
	Totals   Totals    `json:"totals"`
	Sort     Order     `json:"sort"`
	Queries  []Query   `json:"queries"`
	Filters  []Filter  `json:"filters"`
	Errors   []Failure `json:"errors"`
	Timeline Timeline  `json:"timeline"`
	// Notes say what the figures leave out.
	Notes      []string    `json:"notes"`
	Comparison *Comparison `json:"comparison,omitempty"`
}

// Totals count everything, whether or not the lists have it.
type Totals struct {
	// Queries are those that clients sent.
	Queries int64 `json:"queries"`
	Latency
	Failed        int64 `json:"failed"`
	Fingerprints  int   `json:"fingerprints"`
	FilterShapes  int   `json:"filter_shapes"`
	Causes        int   `json:"causes"`
	ShardRequests int64 `json:"shard_requests"`
	SlowCopies    int64 `json:"slow_copies"`
	Unknown       int64 `json:"unknown"`
	ClientErrors  int64 `json:"client_errors"`
	ServerErrors  int64 `json:"server_errors"`
}

// Digest adds events up. It is not safe for concurrent use.
type Digest struct {
	// Sort ranks the queries of its reports.
	Sort Order

	ordinary, slow *workload
	bodies         bodies
	failures       failures
	shardRequests  int64
	since, until   time.Time
	notes          []string
}

// New returns a digest of no events.
func New() *Digest {
	d := &Digest{
		ordinary: newWorkload(), slow: newWorkload(),
		failures: failures{causes: newTable[Failure](MaxCauses), counts: map[string]int64{}, latest: map[string]logged{}},
	}
	d.bodies.resolved = func(query *event.Event, params string, found bool) {
		if !found {
			params = enrich.Params(query)
		}
		d.workloadOf(query).add(query, params, found)
	}
	return d
}

func (d *Digest) workloadOf(e *event.Event) *workload {
	if enrich.IsSlowCopy(e) {
		return d.slow
	}
	return d.ordinary
}

// Add takes a raw event or an enriched one, and may enrich it.
func (d *Digest) Add(e *event.Event) {
	if e.Kind == "" {
		enrich.Classify(e)
	}
	if d.since.IsZero() || e.Time.Before(d.since) {
		d.since = e.Time
	}
	if e.Time.After(d.until) {
		d.until = e.Time
	}
	switch {
	case enrich.IsShardQuery(e):
		d.bodies.addShardLine(e)
		if !enrich.IsSlowCopy(e) {
			d.shardRequests++
		}
	case enrich.IsClientQuery(e):
		enrich.Complete(e)
		if enrich.IsUnlogged(e.Fingerprint) {
			d.bodies.addQuery(e)
		} else if e.Fingerprint != "" {
			d.workloadOf(e).add(e, enrich.Params(e), false)
		}
	case enrich.IsError(e):
		enrich.MaskEvent(e)
		d.failures.add(e)
	}
}

// workload is the slow log only where there is nothing else, as it repeats the ordinary one.
func (d *Digest) workload() *workload {
	d.bodies.flush()
	if d.ordinary.all.count == 0 {
		return d.slow
	}
	return d.ordinary
}

// Report lists up to limit of each kind of thing, and as many errors of each side.
func (d *Digest) Report(limit int) Report {
	w := d.workload()
	report := Report{
		Since: d.since, Until: d.until, Sort: d.Sort,
		Queries: []Query{}, Filters: []Filter{}, Errors: []Failure{}, Timeline: w.timeline.summary(), Notes: d.notesOn(w),
		Totals: Totals{
			Queries: w.all.count, Latency: w.all.summary(), Failed: w.all.errors, Fingerprints: len(w.fingerprints.rows), ShardRequests: d.shardRequests,
			SlowCopies: d.slow.all.count, Unknown: w.unknown, ClientErrors: d.failures.counts[enrich.Client], ServerErrors: d.failures.counts[enrich.Server],
			FilterShapes: len(w.filters.rows), Causes: len(d.failures.causes.rows),
		},
	}
	rows := d.Sort.rank(w.fingerprints)
	for _, r := range rows[:min(limit, len(rows))] {
		report.Queries = append(report.Queries, w.query(r))
	}
	for _, r := range w.filters.sorted(byWeight) {
		report.Filters = append(report.Filters, filterOf(r))
	}
	slices.SortStableFunc(report.Filters, func(a, b Filter) int { return cmp.Compare(b.waste(), a.waste()) })
	report.Filters = report.Filters[:min(limit, len(report.Filters))]
	for _, side := range []string{enrich.Server, enrich.Client} {
		own := slices.DeleteFunc(d.failures.causes.sorted(byWeight), func(r *row[Failure]) bool { return r.value.Side != side })
		for _, r := range own[:min(limit, len(own))] {
			report.Errors = append(report.Errors, r.value)
		}
	}
	return report
}

func (d *Digest) notesOn(w *workload) []string {
	notes := append([]string{}, d.notes...)
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(d.since.IsZero(), "No query or error was found. Check the cluster's name and the time range, and that Solr logs at INFO.")
	note(!d.since.IsZero() && w.all.count == 0 && d.shardRequests == 0, "No query was logged. Solr logs them at INFO, by the logger org.apache.solr.core.SolrCore.Request.")
	note(w.all.count == 0 && d.shardRequests > 0, "There are only requests to shards. Add the logs of the nodes that clients call.")
	note(w == d.slow && w.all.count > 0, "Only the slow log has queries, so these figures are of slow queries alone.")
	note(w.unknown > 0, "Queries whose shape cannot be known: %d. Solr does not log a JSON body, and no request of theirs to a shard was found.", w.unknown)
	note(w.cut > 0, "Queries with no time, as the log's layout cut their lines: %d. The appender ships such lines whole.", w.cut)
	note(w.fingerprints.dropped, "There are over %d fingerprints. No total is short by more than %.0f ms, and none that is left out has more.", MaxFingerprints, w.fingerprints.floor)
	note(w.fingerprints.dropped && d.Sort != Order{},
		"Rare fingerprints that took little time were dropped, so the ranking by %s may lack some. A narrower digest has them all.", d.Sort.Title())
	note(w.filters.dropped, "There are over %d shapes of filter. No count is short by more than %.0f.", MaxFilters, w.filters.floor)
	note(d.failures.causes.dropped, "There are over %d causes of errors. No count is short by more than %.0f.", MaxCauses, d.failures.causes.floor)
	return notes
}
