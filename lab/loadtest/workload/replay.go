package workload

import (
	"cmp"
	"context"
	"errors"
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

// MostReplayed bounds the queries that are kept, as mostReplayBytes does their size.
const (
	MostReplayed    = 200_000
	mostReplayBytes = 256 << 20
)

// ReplaySearch finds the events on a meta node that Add may keep.
const ReplaySearch = `kind:query is_shard:false -logger:SlowRequest -"` + ownMark + `"`

var (
	// elsewhere are the parameters that would send a request to another handler, collection or cluster, or name the old one.
	elsewhere = regexp.MustCompile(`^(qt|collection|distrib|rid|NOW|_stateVer_|shards|shards\.qt|shard\.url|stream\..*|commit.*|softCommit|optimize)$`)
	// rebuilds finds the searches that change something, and the parameters that JSON could hide from elsewhere.
	rebuilds     = regexp.MustCompile(`(?i)(spellcheck|suggest)\.(build|reload)`)
	hiddenParams = regexp.MustCompile(`\bparams\b`)
)

// Replay gathers the searches that clients sent, from log events. Its zero value is ready.
type Replay struct {
	logged  []logged
	bytes   int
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
	_, params, _ := strings.Cut(e.Message, " params={")
	if e.Kind != "query" || e.IsShard || strings.Contains(e.Logger, "SlowRequest") || strings.HasPrefix(e.Message, "slow: ") || strings.Contains(params, ownMark+"=") {
		return
	}
	params, _, _ = strings.Cut(params, "\n")
	end := strings.LastIndex(params, "} ")
	switch {
	case end < 0 || e.Truncated || !e.Status.Valid:
		r.leaveOut("cut short in the log")
	case e.Status.Value != 0:
		r.leaveOut("failed at the time")
	case !e.Hits.Valid:
		r.leaveOut("not a search")
	case strings.Contains(shape.Request(e.Path, params[:end]), shape.NotLogged):
		r.leaveOut("sent in a body that is not logged")
	case len(r.logged) == MostReplayed || r.bytes > mostReplayBytes:
		r.leaveOut("past the limit")
	default:
		r.keep(e, params[:end])
	}
}

func (r *Replay) keep(e *event.Event, encoded string) {
	params := url.Values{}
	for name, value := range shape.Pairs(encoded) {
		name, value = shape.Decode(name), shape.Decode(value)
		if rebuilds.MatchString(name) && value != "false" || strings.HasPrefix(name, "json") && hiddenParams.MatchString(name+" "+value) {
			r.leaveOut("may change something")
			return
		}
		if !elsewhere.MatchString(name) {
			params.Add(name, value)
		}
	}
	query := newQuery(strings.Clone(e.Path), params)
	r.logged, r.bytes = append(r.logged, logged{query, strings.Clone(cmp.Or(e.Collection, e.Core))}), r.bytes+len(query.Params)
}

// Queries returns those for the given handlers, in the order they came. If some were to the collection, it is those only.
func (r *Replay) Queries(collection string, handlers []string) (queries []Query, about string, _ error) {
	own := slices.ContainsFunc(r.logged, func(q logged) bool { return q.collection == collection })
	leftOut := map[string]int{}
	maps.Copy(leftOut, r.leftOut)
	for _, q := range r.logged {
		switch {
		case own && q.collection != collection:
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
		return nil, "", errors.New("there is nothing to replay: " + about + "; Solr logs its queries at the level INFO, so give logs that have those")
	}
	return queries, about, nil
}

// SearchHandlers lists the paths that Solr's own SearchHandler serves. Any other class could write.
func SearchHandlers(ctx context.Context, solr *solrapi.Client, collection string) (paths []string) {
	var reply struct {
		Config struct {
			RequestHandler map[string]struct{ Class string }
		}
	}
	if err := solr.Do(ctx, solrapi.Request{Path: collection + "/config/requestHandler", Params: url.Values{"wt": {"json"}}}, &reply); err != nil {
		return []string{"/select", "/query"}
	}
	for path, handler := range reply.Config.RequestHandler {
		if handler.Class == "solr.SearchHandler" || handler.Class == "org.apache.solr.handler.component.SearchHandler" {
			paths = append(paths, path)
		}
	}
	return paths
}
