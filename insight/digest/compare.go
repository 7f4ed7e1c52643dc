package digest

import (
	"cmp"
	"math"
	"slices"
	"time"

	"helioscope/platform/timerange"
)

// Comparison sets a digest against that of another time.
type Comparison struct {
	Since  time.Time `json:"since,omitzero"`
	Until  time.Time `json:"until,omitzero"`
	Totals Totals    `json:"totals"`
	// Changes has first the fingerprints whose load changed most, either way.
	Changes []Change `json:"changes"`
	// Fingerprints counts those of either time, whether or not Changes has them.
	Fingerprints int `json:"fingerprints"`
	// NewErrors are the causes that the other time did not have.
	NewErrors []Failure `json:"new_errors"`
	// NewCauses counts them, whether or not NewErrors has them.
	NewCauses int `json:"new_causes"`
}

// Change is one fingerprint in both times.
type Change struct {
	Fingerprint string `json:"fingerprint"`
	Before      Load   `json:"before"`
	After       Load   `json:"after"`
}

// Load is by the minute, so that times of different length can be compared.
type Load struct {
	Count     int64   `json:"count"`
	PerMinute float64 `json:"per_minute"`
	// MSPerMinute is the query time that each minute brought.
	MSPerMinute float64 `json:"ms_per_minute"`
	P50MS       int64   `json:"p50_ms"`
	P95MS       int64   `json:"p95_ms"`
	P99MS       int64   `json:"p99_ms"`
}

// Growth is the change of the query time that each minute brought.
func (c Change) Growth() float64 { return c.After.MSPerMinute - c.Before.MSPerMinute }

// minutes is the length of a span, whose open ends are those of the digest's events.
func (d *Digest) minutes(span timerange.Range) float64 {
	return max(cmp.Or(span.Until, d.until).Sub(cmp.Or(span.Since, d.since)), time.Second).Minutes()
}

func (d *Digest) loads(span timerange.Range) map[string]Load {
	loads, minutes := map[string]Load{}, d.minutes(span)
	for fingerprint, r := range d.workload().fingerprints.rows {
		t := &r.value
		loads[fingerprint] = Load{t.count, float64(t.count) / minutes, t.total / minutes, t.percentile(50), t.percentile(95), t.percentile(99)}
	}
	return loads
}

// Compare is Report, with a comparison to a baseline. The spans are those that the digests are of.
func (d *Digest) Compare(span timerange.Range, baseline *Digest, baselineSpan timerange.Range, limit int) Report {
	report, earlier := d.Report(limit), baseline.Report(0)
	comparison := &Comparison{Since: earlier.Since, Until: earlier.Until, Totals: earlier.Totals, Changes: []Change{}, NewErrors: []Failure{}}
	before, after := baseline.loads(baselineSpan), d.loads(span)
	for fingerprint, load := range after {
		comparison.Changes = append(comparison.Changes, Change{fingerprint, before[fingerprint], load})
		delete(before, fingerprint)
	}
	for fingerprint, load := range before {
		comparison.Changes = append(comparison.Changes, Change{Fingerprint: fingerprint, Before: load})
	}
	slices.SortFunc(comparison.Changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Growth()), math.Abs(a.Growth())), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	comparison.Fingerprints = len(comparison.Changes)
	comparison.Changes = comparison.Changes[:min(limit, len(comparison.Changes))]
	for _, r := range d.failures.causes.sorted(byWeight) {
		if baseline.failures.causes.rows[r.key] == nil {
			comparison.NewErrors = append(comparison.NewErrors, r.value)
		}
	}
	comparison.NewCauses = len(comparison.NewErrors)
	comparison.NewErrors = comparison.NewErrors[:min(limit, len(comparison.NewErrors))]
	for _, note := range earlier.Notes {
		report.Notes = append(report.Notes, "Baseline: "+note)
	}
	report.Comparison = comparison
	return report
}
