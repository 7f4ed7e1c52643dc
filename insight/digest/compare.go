package digest

import (
	"cmp"
	"math"
	"slices"
	"time"

	"helioscope/platform/timerange"
)

// Comparison compares a digest with that of a baseline, which Since, Until and Totals describe.
type Comparison struct {
	Since  time.Time `json:"since,omitzero"`
	Until  time.Time `json:"until,omitzero"`
	Totals Totals    `json:"totals"`
	// Changes starts with the fingerprints whose load rose or fell the most.
	Changes []Change `json:"changes"`
	// Fingerprints is how many Changes there would be with no limit.
	Fingerprints int `json:"fingerprints"`
	// NewErrors are the causes that the baseline did not have.
	NewErrors []Failure `json:"new_errors"`
	// NewCauses is how many NewErrors there would be with no limit.
	NewCauses int `json:"new_causes"`
}

// Change is the load of one fingerprint in the baseline and in the digest.
type Change struct {
	Fingerprint string `json:"fingerprint"`
	Before      Load   `json:"before"`
	After       Load   `json:"after"`
}

// Load is measured per minute, so that spans of different length can be compared.
type Load struct {
	Count     int64   `json:"count"`
	PerMinute float64 `json:"per_minute"`
	// MSPerMinute is the total query time per minute.
	MSPerMinute float64 `json:"ms_per_minute"`
	P50MS       int64   `json:"p50_ms"`
	P95MS       int64   `json:"p95_ms"`
	P99MS       int64   `json:"p99_ms"`
}

// Growth is the change in query time per minute.
func (c Change) Growth() float64 { return c.After.MSPerMinute - c.Before.MSPerMinute }

// loads returns the load of each fingerprint. Where the span is open, it ends with the digest's events.
func (d *Digest) loads(span timerange.Range) map[string]Load {
	length := cmp.Or(span.Until, d.seen.Until).Sub(cmp.Or(span.Since, d.seen.Since))
	minutes := max(length, time.Second).Minutes()
	loads := map[string]Load{}
	for fingerprint, r := range d.workload().fingerprints.rows {
		t := &r.value
		loads[fingerprint] = Load{
			t.count, float64(t.count) / minutes, t.total / minutes, t.percentile(50), t.percentile(95), t.percentile(99),
		}
	}
	return loads
}

// Compare is Report with a comparison to a baseline. Each digest comes with the span that it covers.
func (d *Digest) Compare(span timerange.Range, baseline *Digest, baselineSpan timerange.Range, limit int) Report {
	report, earlier := d.Report(limit), baseline.Report(0)
	before := baseline.loads(baselineSpan)
	changes := []Change{}
	for fingerprint, load := range d.loads(span) {
		changes = append(changes, Change{fingerprint, before[fingerprint], load})
		delete(before, fingerprint)
	}
	for fingerprint, load := range before {
		changes = append(changes, Change{Fingerprint: fingerprint, Before: load})
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Growth()), math.Abs(a.Growth())), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	newErrors := []Failure{}
	for _, r := range d.failures.causes.byWeight() {
		if baseline.failures.causes.rows[r.key] == nil {
			newErrors = append(newErrors, r.value)
		}
	}
	report.Comparison = &Comparison{
		Since: earlier.Since, Until: earlier.Until, Totals: earlier.Totals,
		Changes: firstOf(changes, limit), Fingerprints: len(changes),
		NewErrors: firstOf(newErrors, limit), NewCauses: len(newErrors),
	}
	for _, note := range earlier.Notes {
		report.Notes = append(report.Notes, "Baseline: "+note)
	}
	return report
}
