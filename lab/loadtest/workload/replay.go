package workload

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
	"helioscope/platform/solrapi"
)

const (
	// MaxReplayed is the most queries that a Replay keeps.
	MaxReplayed    = 200_000
	maxReplayBytes = 256 << 20
)

// ReplaySearch finds the events on a meta node that Add may keep.
const ReplaySearch = enrich.QuerySearch + " -" + enrich.SlowCopySearch + ` -"` + benchParam + `"`

var (
	// droppedParams would send a request to another handler, collection or cluster, make it write, or tie it to the logged one.
	droppedParams = regexp.MustCompile(
		`^(qt|collection|distrib|rid|NOW|_stateVer_|shards|shards\.qt|shard\.url|stream\..*|commit.*|softCommit|optimize)$`)
	// rebuildParams make a search change something.
	rebuildParams = regexp.MustCompile(`(?i)(spellcheck|suggest)\.(build|reload)`)
	// nestedParams finds a "params" block in a JSON request, which could hold any of the above.
	nestedParams = regexp.MustCompile(`\bparams\b`)
)

// Replay gathers the searches that clients sent, from log events. Its zero value is ready.
type Replay struct {
	logged []logged
	bytes  int
	// leftOut counts the searches that were not kept, by the reason.
	leftOut map[string]int
}

type logged struct {
	Query
	collection string
}

func (r *Replay) leaveOut(why string) {
	if r.leftOut == nil {
		r.leftOut = map[string]int{}
	}
	r.leftOut[why]++
}

// Add takes any event, and keeps it if it is a search that only reads.
func (r *Replay) Add(e *event.Event) {
	enrich.Classify(e)
	params := enrich.Params(e)
	if !enrich.IsClientQuery(e) || enrich.IsSlowCopy(e) || strings.Contains(params, benchParam+"=") {
		return
	}
	switch {
	case e.Truncated || !e.Status.Valid:
		r.leaveOut("cut short in the log")
	case e.Status.Value != 0:
		r.leaveOut("failed at the time")
	case !e.Hits.Valid:
		r.leaveOut("not a search")
	case enrich.IsUnlogged(shape.Request(e.Path, params)):
		r.leaveOut("sent in a body that is not logged")
	case len(r.logged) == MaxReplayed || r.bytes > maxReplayBytes:
		r.leaveOut("past the limit")
	default:
		r.keep(e, params)
	}
}

func (r *Replay) keep(e *event.Event, encoded string) {
	params := url.Values{}
	for name, value := range shape.Pairs(encoded) {
		name, value = shape.Decode(name), shape.Decode(value)
		rebuilds := rebuildParams.MatchString(name) && value != "false"
		nests := strings.HasPrefix(name, "json") && nestedParams.MatchString(name+" "+value)
		if rebuilds || nests {
			r.leaveOut("may change something")
			return
		}
		if !droppedParams.MatchString(name) {
			params.Add(name, value)
		}
	}
	// The strings are cloned so that they do not keep the whole log line in memory.
	query := newQuery(strings.Clone(e.Path), params)
	r.logged = append(r.logged, logged{query, strings.Clone(cmp.Or(e.Collection, e.Core))})
	r.bytes += len(query.Params)
}

// Queries returns the searches for the given handlers, in the order of the log. If some were sent to the given collection, it
// returns only those. about says how many there are, and why others were left out.
func (r *Replay) Queries(collection string, handlers []string) (queries []Query, about string, _ error) {
	hasOwn := slices.ContainsFunc(r.logged, func(q logged) bool { return q.collection == collection })
	leftOut := map[string]int{}
	maps.Copy(leftOut, r.leftOut)
	for _, q := range r.logged {
		switch {
		case hasOwn && q.collection != collection:
			leftOut["to other collections"]++
		case !slices.Contains(handlers, q.Handler):
			leftOut["not to a search handler of this collection"]++
		default:
			queries = append(queries, q.Query)
		}
	}
	var reasons []string
	for _, why := range slices.Sorted(maps.Keys(leftOut)) {
		reasons = append(reasons, fmt.Sprint(leftOut[why], " ", why))
	}
	about = fmt.Sprint("logged queries: ", len(queries))
	if reasons != nil {
		about += " (left out: " + strings.Join(reasons, ", ") + ")"
	}
	if queries == nil {
		const advice = "Solr logs its queries at the level INFO, so give logs that have those"
		return nil, "", fmt.Errorf("there is nothing to replay: %s; %s", about, advice)
	}
	return queries, about, nil
}

// SearchHandlers lists the paths that Solr's own SearchHandler serves. A handler of any other class could write.
// If the configuration cannot be read, it returns the two stock paths.
func SearchHandlers(ctx context.Context, solr *solrapi.Client, collection string) (paths []string) {
	var reply struct {
		Config struct {
			RequestHandler map[string]struct{ Class string }
		}
	}
	request := solrapi.Request{Path: collection + "/config/requestHandler", Params: url.Values{"wt": {"json"}}}
	if err := solr.Do(ctx, request, &reply); err != nil {
		return []string{"/select", "/query"}
	}
	for path, handler := range reply.Config.RequestHandler {
		if handler.Class == "solr.SearchHandler" || handler.Class == "org.apache.solr.handler.component.SearchHandler" {
			paths = append(paths, path)
		}
	}
	return paths
}
