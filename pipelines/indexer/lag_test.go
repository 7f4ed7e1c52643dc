package indexer

import (
	"slices"
	"testing"
)

func TestTheLagHistogramKeepsItsFirstBoundsAndIsWithin20Percent(t *testing.T) {
	families, err := newMetrics().registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	var bounds []float64
	for _, family := range families {
		if family.GetName() == "helio_indexer_lag_seconds" {
			for _, bucket := range family.GetMetric()[0].GetHistogram().GetBucket() {
				bounds = append(bounds, bucket.GetUpperBound())
			}
		}
	}
	for _, released := range []float64{0.25, 0.5, 1, 2, 5, 15, 60, 300, 1800, 7200} {
		if !slices.Contains(bounds, released) {
			t.Fatalf("%v lacks %v", bounds, released)
		}
	}
	for i, high := range bounds[1:] {
		low := bounds[i]
		if high > 1.2*low {
			t.Errorf("a lag just over %v s could read as %v s", low, high)
		}
	}
}
