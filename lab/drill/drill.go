// Package drill provokes real faults on a local cluster, and undoes them. It leaves no trace of itself in the logs or
// the metrics, so a diagnosis has only the fault to go by.
package drill

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// The drills that are no cause of a diagnosis.
const (
	Quiet  = "quiet"
	Random = "random"
)

// Drill provokes one cause.
type Drill struct {
	Cause, About string
	// plan draws the drill's parameters.
	plan func(*rand.Rand) fault
}

// fault is a drill with its parameters.
type fault struct {
	details string
	// lasts is long enough for a diagnosis.
	lasts time.Duration
	// stage is how its collection differs from the usual.
	stage layout
	// provoke runs beside the ordinary traffic until its context ends, and undoes what it did to any process.
	provoke func(context.Context, *stage) error
	// alone stops the ordinary traffic meanwhile.
	alone bool
}

// All lists the drills.
var All = []Drill{
	{"filter-cache-thrash", "every query gets a costly filter that never repeats", planFilterCacheThrash},
	{"useless-cache", "no query repeats, so the query result cache only evicts", planUselessCache},
	{"commit-storm", "a client commits with every update", planCommitStorm},
	{"expensive-query", "deep paging, huge rows, or a facet of all values", planExpensiveQuery},
	{"slow-shard", "nearly all documents are routed to one shard", planSlowShard},
	{"client-errors", "a client starts to send bad requests", planClientErrors},
	{"tiny-update-batches", "a client sends one document a request", planTinyUpdateBatches},
	{"cpu-saturated", "more queries come than this machine has cores for", planCPUSaturated},
	{"gc-pressure", "a tool forces one full collection after another", planGCPressure},
	{"out-of-memory", "a grouped query asks for far too many rows, and its node crashes", planOutOfMemory},
	{"process-stall", "a node is frozen with SIGSTOP", planProcessStall},
	{"node-lost", "a node is killed with SIGKILL", planNodeLost},
	{"zookeeper-unavailable", "most of the ensemble is frozen", planZooKeeperUnavailable},
	{Quiet, "ordinary traffic, and no fault", planQuiet},
}

// undrilled are the causes that would be provoked on this machine itself, not on a cluster.
var undrilled = []string{"page-cache-starved", "disk-saturated", "disk-full", "heavy-merge"}

// Plan is a drill with its parameters drawn.
type Plan struct {
	Cause   string `json:"cause"`
	Details string `json:"details"`
	Seed    uint64 `json:"seed"`
	fault   fault
}

// Choose plans a drill. The same seed gives the same plan. The fault lasts its usual time, or as long as is given.
func Choose(name string, seed uint64, lasts time.Duration) (Plan, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	at := slices.IndexFunc(All, func(d Drill) bool { return d.Cause == name })
	switch {
	case name == Random:
		at = random.IntN(len(All) - 1)
	case slices.Contains(undrilled, name):
		return Plan{}, fmt.Errorf("%s has no drill, as it would take this whole machine's disk or memory; the drills are %s", name, strings.Join(Names(), ", "))
	case at < 0:
		return Plan{}, fmt.Errorf("there is no drill %.60q; the drills are %s", name, strings.Join(Names(), ", "))
	}
	f := All[at].plan(random)
	if lasts > 0 {
		f.lasts = lasts
	}
	return Plan{All[at].Cause, f.details, seed, f}, nil
}

// Names lists what Choose takes.
func Names() (names []string) {
	for _, d := range All {
		names = append(names, d.Cause)
	}
	return append(names, Random)
}

func planQuiet(random *rand.Rand) fault {
	rate := between(random, 5, 25)
	return fault{details: fmt.Sprintf("%d more ordinary queries a second", rate), lasts: 45 * time.Second, provoke: func(ctx context.Context, s *stage) error {
		return s.atRate(ctx, rate, func(random *rand.Rand) request { return search(ordinaryQuery(random)) })
	}}
}

func between(random *rand.Rand, least, most int) int { return least + random.IntN(most-least+1) }

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }
