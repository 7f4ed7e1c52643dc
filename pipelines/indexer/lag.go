package indexer

import "math"

// lagBounds are the buckets of helio_indexer_lag_seconds, from 10 ms to 30 days. Prometheus may put a percentile anywhere
// in its bucket, so each bound is within 20% of the one before.
func lagBounds() []float64 {
	// These bounds must stay, because sites' own queries may name them.
	kept := []float64{0.01, 0.25, 0.5, 1, 2, 5, 15, 60, 300, 1800, 7200, 30 * 86400}
	// This leaves room for rounding.
	const maxRatio = 1.18
	bounds := []float64{kept[0]}
	for i, high := range kept[1:] {
		low := kept[i]
		steps := math.Ceil(math.Log(high/low) / math.Log(maxRatio))
		for step := 1.0; step < steps; step++ {
			bound := low * math.Pow(high/low, step/steps)
			bounds = append(bounds, math.Round(bound*1e4)/1e4)
		}
		bounds = append(bounds, high)
	}
	return bounds
}
