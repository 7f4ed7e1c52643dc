package loadtest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/lab/loadtest/workload"
	"helioscope/platform/render"
)

// IndexPlan is a matrix of indexing loads.
type IndexPlan struct {
	Documents                          workload.Documents
	Shards, Replicas, Threads, Batches []int
	// A cell ends after Duration or Count documents, whichever is first. One of them may be 0.
	Duration time.Duration
	Count    int64
	WarmUp   time.Duration
	// MaxCPU is a share of a host's CPU to stay under, or 0.
	MaxCPU float64
}

// Shape is a place in the matrix.
type Shape struct {
	Shards   int `json:"shards"`
	Replicas int `json:"replicas"`
	Threads  int `json:"threads"`
	Batch    int `json:"batch"`
}

// String leaves out a dimension that is 0.
func (s Shape) String() string {
	parts := []string{render.Counted(s.Shards, "shard"), render.Counted(s.Replicas, "replica"), render.Counted(s.Threads, "thread"), fmt.Sprint("batches of ", s.Batch)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return slices.Contains(strings.Fields(part), "0") }), ", ")
}

type dimension struct {
	name string
	of   func(*Shape) *int
}

// Shapes lists the matrix.
func (p IndexPlan) Shapes() (shapes []Shape) {
	for _, shards := range p.Shards {
		for _, replicas := range p.Replicas {
			for _, threads := range p.Threads {
				for _, batch := range p.Batches {
					shapes = append(shapes, Shape{shards, replicas, threads, batch})
				}
			}
		}
	}
	return shapes
}
