package loadtest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/lab/loadtest/workload"
	"helioscope/platform/render"
)

// IndexPlan is a matrix of indexing loads, with a cell for each combination of Shards, Replicas, Threads and Batches.
type IndexPlan struct {
	Documents                          workload.Documents
	Shards, Replicas, Threads, Batches []int
	// A cell ends after Duration or after Count documents, whichever comes first. One of the two may be 0, for no limit.
	Duration time.Duration
	Count    int64
	WarmUp   time.Duration
	// MaxCPU is the share of a host's CPU to stay under, or 0 for no limit.
	MaxCPU float64
}

// Shapes lists the cells of the matrix.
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

// Shape is the parameters of one cell of the matrix.
type Shape struct {
	Shards   int `json:"shards"`
	Replicas int `json:"replicas"`
	Threads  int `json:"threads"`
	Batch    int `json:"batch"`
}

// dimensions names the fields of a Shape, in the order in which findings and charts take them.
var dimensions = []string{"batch size", "threads", "shards", "replicas"}

// field returns the field that has an index in dimensions.
func (s *Shape) field(dimension int) *int {
	return []*int{&s.Batch, &s.Threads, &s.Shards, &s.Replicas}[dimension]
}

// without sets one dimension to 0, so that shapes which differ only in that one become equal.
func (s Shape) without(dimension int) Shape {
	*s.field(dimension) = 0
	return s
}

func (s Shape) String() string {
	return joinNonZero(render.Counted(s.Shards, "shard"), render.Counted(s.Replicas, "replica"), render.Counted(s.Threads, "thread"),
		fmt.Sprint("batches of ", s.Batch))
}

// joinNonZero joins phrases such as "2 shards" with commas, and leaves out those whose number is 0.
func joinNonZero(phrases ...string) string {
	isZero := func(phrase string) bool { return slices.Contains(strings.Fields(phrase), "0") }
	return strings.Join(slices.DeleteFunc(phrases, isZero), ", ")
}
