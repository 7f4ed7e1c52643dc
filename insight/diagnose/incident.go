package diagnose

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/insight/evidence"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// incident is one cluster's evidence, with what several rules make of it.
type incident struct {
	*evidence.Evidence
	kinds map[enrich.Meaning]lines
	// planned are the times in which an operator stopped or started services.
	planned    []period
	quorumLost []quorumLoss
	outages    []*outage
	slowdowns  []slowdown
}

func newIncident(ev *evidence.Evidence) *incident {
	in := &incident{Evidence: ev, kinds: map[enrich.Meaning]lines{}}
	for _, l := range ev.Lines {
		in.kinds[l.Is] = append(in.kinds[l.Is], l)
	}
	for _, action := range in.actions() {
		command, _, _ := strings.Cut(action[0].Field("action"), " ")
		if slices.Contains(restarting, command) {
			in.planned = append(in.planned, in.periodOf(action).widened(5*time.Second))
		}
	}
	in.quorumLost = in.findQuorumLosses()
	in.outages = in.findOutages()
	in.slowdowns = in.findSlowdowns()
	return in
}

var restarting = []string{"start", "stop", "restart", "destroy", "attach", "detach", "adopt", "patch", "solr", "zk"}

// of returns the lines of some kinds.
func (in *incident) of(kinds ...enrich.Meaning) lines {
	if len(kinds) == 1 {
		return in.kinds[kinds[0]]
	}
	var all lines
	for _, kind := range kinds {
		all = append(all, in.kinds[kind]...)
	}
	slices.SortStableFunc(all, func(a, b *line) int { return a.Time.Compare(b.Time) })
	return all
}

// actions has the start and the outcome of each.
func (in *incident) actions() (all []lines) {
	for _, action := range in.of(enrich.Action).by(func(l *line) string { return l.RID }) {
		all = append(all, action)
	}
	return all
}

func (in *incident) periodOf(action lines) period {
	const longest = 30 * time.Minute
	p := action.period()
	if action[0].Field("outcome") != "started" {
		p.from = earlier(p.from, in.Span.Since)
	} else if len(action) == 1 {
		p.to = earlier(p.to.Add(longest), in.Span.Until)
	}
	return p
}

// asked has one line for each query that has its parameters. Solr does not log a JSON body, but its shards do, and a
// node's own log may have only its part of another's queries.
func (in *incident) asked() lines {
	seen := map[string]time.Time{}
	isNew := func(l *line) bool {
		if l.RID != "" && l.Time.Sub(seen[l.RID]).Abs() < time.Minute {
			return false
		}
		seen[l.RID] = l.Time
		return true
	}
	whole := in.of(enrich.Query).where(func(l *line) bool { return !isBodiless(l) })
	parts := in.of(enrich.ShardQuery)
	// Two samples cannot be matched up, so the one that has more of the queries stands for both.
	if slices.ContainsFunc(slices.Concat(whole, parts), func(l *line) bool { return l.Weight > 1 }) {
		if whole.count() >= in.of(enrich.Query).count()/2 && len(whole) > 0 {
			return whole
		}
		whole = nil
	}
	for _, l := range whole {
		isNew(l)
	}
	all := slices.Concat(whole, parts.where(isNew))
	slices.SortStableFunc(all, func(a, b *line) int { return a.Time.Compare(b.Time) })
	return all
}

func isBodiless(l *line) bool { return enrich.IsUnlogged(l.Fingerprint) }

// cite makes a fact of a line.
func (in *incident) cite(l *line, format string, args ...any) Fact {
	headline, _, _ := strings.Cut(l.Message, "\n")
	if l.Stack != "" && !strings.Contains(headline, strings.SplitN(l.Stack, "\n", 2)[0]) && l.Source != "crash" {
		headline += " " + strings.ReplaceAll(l.Stack, "\n", " ")
	}
	fact := Fact{Text: fmt.Sprintf(format, args...), Time: l.Time, Quote: event.Cut(headline, 500), Link: in.logs(instant(l.Time), "id:"+query.Quote(l.ID))}
	file := l.Field("file")
	if file != "" && l.Stream == "" {
		fact.Line = fmt.Sprint(file, ":", l.Seq)
	}
	return fact
}

// linkMargin shows a little of the time before and after.
const linkMargin = time.Minute

// logs links to a search. Files have no console.
func (in *incident) logs(p period, terms ...string) string { return in.page("/", p, terms...) }

func (in *incident) page(path string, p period, terms ...string) string {
	if in.FromFiles {
		return ""
	}
	p = p.widened(linkMargin)
	if in.Cluster != "" && !strings.HasPrefix(strings.Join(terms, ""), "id:") {
		terms = append([]string{term("cluster", in.Cluster)}, terms...)
	}
	search := strings.Join(slices.DeleteFunc(terms, func(term string) bool { return term == "" }), " ")
	return path + "?" + url.Values{"q": {search}, "since": {p.from.UTC().Format(timerange.Layout)}, "until": {p.to.UTC().Format(timerange.Layout)}}.Encode()
}

// term is "" for no value.
func term(field, value string) string {
	if value == "" {
		return ""
	}
	return field + ":" + query.Quote(value)
}

// charted makes a fact of metrics, with a link to the dashboard that shows them.
func (in *incident) charted(board string, p period, format string, args ...any) Fact {
	shown := p.widened(5 * linkMargin)
	view := url.Values{"var-cluster": {in.Cluster}, "from": {strconv.FormatInt(shown.from.UnixMilli(), 10)}, "to": {strconv.FormatInt(shown.to.UnixMilli(), 10)}}
	return Fact{Text: fmt.Sprintf(format, args...), Time: p.from, Link: "/dashboards/helio-" + board + "?" + view.Encode()}
}

func (in *incident) lacks() []string {
	lacks := slices.Clone(in.Lacks)
	queries := in.of(enrich.Query, enrich.ShardQuery)
	if len(queries) == 0 {
		lacks = append(lacks, "No query was logged, so latency and the queries' cost are unknown. Solr logs its requests at INFO.")
	} else if weight := queries.most(func(l *line) float64 { return l.Weight }).Weight; weight >= 20 {
		lacks = append(lacks, fmt.Sprintf("As few as 1 in %.0f queries were read, so counts are estimates and a short incident can be missed. A shorter time range reads more of them.", weight))
	}
	nodes := lines(in.Lines).where(func(l *line) bool { return l.Source == "solr" }).distinct(byNode)
	nodes = slices.DeleteFunc(nodes, in.hasGCLog)
	if len(nodes) > 0 {
		lacks = append(lacks, fmt.Sprintf("There is no GC log of %s, so pauses there are unknown.", listed(nodes)))
	}
	if in.FromFiles && len(in.of(enrich.Ensemble)) == 0 {
		lacks = append(lacks, "No ZooKeeper log tells of elections or expired sessions.")
	}
	return lacks
}

func (in *incident) hasGCLog(node string) bool {
	return slices.Contains(in.PausesLogged, node) || len(in.of(enrich.Pause).on(node)) > 0
}
