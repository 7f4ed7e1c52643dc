package appender

import (
	_ "embed"
	"strconv"
	"strings"
)

//go:embed latency-bounds.txt
var latencyBounds string

// Bounds are the upper bounds of a histogram's buckets in seconds, in ascending order and as the label "le" spells them.
type Bounds []string

var (
	// LatencyBounds are those of the appender's histogram of QTime.
	LatencyBounds = Bounds(strings.Fields(latencyBounds))
	// CoarseLatencyBounds are all that a node has while it runs the first release's jar. LatencyBounds include them.
	CoarseLatencyBounds = Bounds(strings.Fields(
		"0.001 0.002 0.003 0.005 0.01 0.02 0.035 0.05 0.075 0.1 0.15 0.2 0.3 0.5 0.75 1 2 5 10 30 60",
	))
)

// AtLeast returns the lowest bound that is not below a time, or "+Inf". A request above that bound took longer than the time.
func (bounds Bounds) AtLeast(seconds float64) string {
	for _, bound := range bounds {
		value, err := strconv.ParseFloat(bound, 64)
		if err == nil && value >= seconds {
			return bound
		}
	}
	return "+Inf"
}
