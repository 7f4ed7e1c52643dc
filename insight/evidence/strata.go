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
	kinds []enrich.Meaning
	// also narrows the kinds, if it is set.
	also func(*event.Event) bool
	// search finds the same lines in the store.
	search string
	most   int
	// early says that it is read from LookBack before the range.
	early bool
}

func (s stratum) holds(e *event.Event, kind enrich.Meaning) bool {
	return slices.Contains(s.kinds, kind) && (s.also == nil || s.also(e))
}

func signed(most int, early bool, kinds ...enrich.Meaning) stratum {
	return stratum{kinds: kinds, search: enrich.SearchFor(kinds...), most: most, early: early}
}

// bySpeed keeps slow requests apart from quick ones.
func bySpeed(kind enrich.Meaning, search string, mostSlow, mostQuick int) []stratum {
	is := func(slow bool) func(*event.Event) bool {
		return func(e *event.Event) bool { return e.QTime.Value >= slowMS == slow && !enrich.IsSlowCopy(e) }
	}
	return []stratum{
		{kinds: []enrich.Meaning{kind}, also: is(true), search: fmt.Sprintf("%s -logger:SlowRequest qtime>=%d", search, slowMS), most: mostSlow},
		{kinds: []enrich.Meaning{kind}, also: is(false), search: fmt.Sprintf("%s -logger:SlowRequest -qtime>=%d", search, slowMS), most: mostQuick},
	}
}

var strata = slices.Concat(
	bySpeed(enrich.Query, "kind:query is_shard:false", 1500, 2500),
	bySpeed(enrich.ShardQuery, "kind:query is_shard:true", 1000, 1500),
	bySpeed(enrich.Update, "kind:update is_shard:false", 300, 1000),
	[]stratum{
		{kinds: []enrich.Meaning{enrich.Query, enrich.ShardQuery}, also: enrich.IsSlowCopy, search: "kind:query logger:SlowRequest", most: 300},
		{kinds: []enrich.Meaning{enrich.ClientError}, search: `level:ERROR logger:RequestHandlerBase -message:"Server exception"`, most: 300},
		{kinds: []enrich.Meaning{enrich.ServerError}, search: `level:(ERROR OR FATAL) -message:"Client exception"`, most: 600},
		{kinds: []enrich.Meaning{enrich.NoSpace}, search: enrich.NoSpaceSearch, most: 100},
		{kinds: []enrich.Meaning{enrich.OutOfMemory, enrich.Crashed}, search: "kind:crash OR root_cause:OutOfMemoryError", most: 100, early: true},
		{kinds: []enrich.Meaning{enrich.Action}, search: "kind:action", most: 1000, early: true},
		{
			kinds: []enrich.Meaning{enrich.Pause}, also: func(e *event.Event) bool { return e.PauseMS.Value >= longPauseMS },
			search: fmt.Sprintf("kind:pause pause_ms>=%d", longPauseMS), most: 1000,
		},
		{
			kinds: []enrich.Meaning{enrich.Pause}, also: func(e *event.Event) bool { return e.PauseMS.Value >= leastPauseMS && e.PauseMS.Value < longPauseMS },
			search: fmt.Sprintf("kind:pause pause_ms>=%d pause_ms<%d", leastPauseMS, longPauseMS), most: 1500,
		},
		signed(5000, true, enrich.Started, enrich.Joined, enrich.Stopping, enrich.LiveNodes),
		signed(5000, true, enrich.SessionUnheard, enrich.SessionSuspended, enrich.SessionExpired, enrich.SessionConnected, enrich.Ensemble),
		signed(1000, false, enrich.Elected, enrich.Recovering, enrich.Recovered),
		signed(1500, false, enrich.Searcher),
		signed(300, false, enrich.Overlapping),
		signed(300, true, enrich.ForcedMerge),
	},
)
