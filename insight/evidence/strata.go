package evidence

import (
	"fmt"
	"slices"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
)

const (
	slowMS = 100
	// Shorter pauses explain nothing.
	leastPauseMS = 50
	longPauseMS  = 1000
)

// stratum is lines that are sampled together, so that a flood of one sort cannot crowd out another.
type stratum struct {
	kinds []Kind
	// also narrows the kinds, if it is set.
	also func(*event.Event) bool
	// search finds the same lines in the store.
	search string
	most   int
	// early says that it is read from LookBack before the range.
	early bool
}

func (s stratum) holds(e *event.Event, kind Kind) bool {
	return slices.Contains(s.kinds, kind) && (s.also == nil || s.also(e))
}

func signed(most int, early bool, kinds ...Kind) stratum {
	return stratum{kinds: kinds, search: Search(kinds...), most: most, early: early}
}

// bySpeed keeps slow requests apart from quick ones.
func bySpeed(kind Kind, search string, mostSlow, mostQuick int) []stratum {
	is := func(slow bool) func(*event.Event) bool {
		return func(e *event.Event) bool { return e.QTime.Value >= slowMS == slow && !enrich.IsSlowCopy(e) }
	}
	return []stratum{
		{kinds: []Kind{kind}, also: is(true), search: fmt.Sprintf("%s -logger:SlowRequest qtime>=%d", search, slowMS), most: mostSlow},
		{kinds: []Kind{kind}, also: is(false), search: fmt.Sprintf("%s -logger:SlowRequest -qtime>=%d", search, slowMS), most: mostQuick},
	}
}

var strata = slices.Concat(
	bySpeed(Query, "kind:query is_shard:false", 1500, 2500),
	bySpeed(ShardQuery, "kind:query is_shard:true", 1000, 1500),
	bySpeed(Update, "kind:update is_shard:false", 300, 1000),
	[]stratum{
		{kinds: []Kind{Query, ShardQuery}, also: enrich.IsSlowCopy, search: "kind:query logger:SlowRequest", most: 300},
		{kinds: []Kind{ClientError}, search: `level:ERROR logger:RequestHandlerBase -message:"Server exception"`, most: 300},
		{kinds: []Kind{ServerError}, search: `level:(ERROR OR FATAL) -message:"Client exception"`, most: 600},
		{kinds: []Kind{NoSpace}, search: fmt.Sprintf("level:(ERROR OR FATAL) stack:%q OR stack:%q", noSpace[0], noSpace[1]), most: 100},
		{kinds: []Kind{OutOfMemory, Crashed}, search: "kind:crash OR root_cause:OutOfMemoryError", most: 100, early: true},
		{kinds: []Kind{Action}, search: "kind:action", most: 1000, early: true},
		{
			kinds: []Kind{Pause}, also: func(e *event.Event) bool { return e.PauseMS.Value >= longPauseMS },
			search: fmt.Sprintf("kind:pause pause_ms>=%d", longPauseMS), most: 1000,
		},
		{
			kinds: []Kind{Pause}, also: func(e *event.Event) bool { return e.PauseMS.Value >= leastPauseMS && e.PauseMS.Value < longPauseMS },
			search: fmt.Sprintf("kind:pause pause_ms>=%d pause_ms<%d", leastPauseMS, longPauseMS), most: 1500,
		},
		signed(5000, true, Started, Joined, Stopping, LiveNodes),
		signed(5000, true, SessionUnheard, SessionSuspended, SessionExpired, SessionConnected, Ensemble),
		signed(1000, false, Elected, Recovering, Recovered),
		signed(1500, false, Searcher),
		signed(300, false, Overlapping),
		signed(300, true, ForcedMerge),
	},
)
