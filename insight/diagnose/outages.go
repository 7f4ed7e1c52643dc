package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/insight/evidence"
	"helioscope/pipelines/enrich"
)

// outage is a time in which a node did not serve, and no one had meant it to stop.
type outage struct {
	period
	node string
	// died tells a process that ended from one that stood still.
	died bool
	// open says that it had not ended by the end of the range.
	open  bool
	facts []Fact
}

// The metrics that tell a dead node from a frozen one.
const (
	startTime     = "start time"
	scrapeHanging = "scrape hanging"
)

var outageMetrics = map[string]string{
	startTime: `max by (node) (process_start_time_seconds{job="solr", $cluster})`,
	// A closed port fails at once, and a dead host's exporter fails too.
	scrapeHanging: `max by (node) (scrape_duration_seconds{job="solr", $cluster} > 2 and up == 0 and on (host) up{job="node"} == 1)`,
}

const shortestStall = 8 * time.Second

// findOutages asks the sources with the more exact times first. The others add their evidence.
func (in *incident) findOutages() (all []*outage) {
	for _, found := range slices.Concat(in.uncleanRestarts(), in.freezes(), in.refusals(), in.unanswered()) {
		at := slices.IndexFunc(all, func(o *outage) bool { return o.node == found.node && o.overlaps(found.period) })
		switch {
		case at >= 0:
			all[at].facts = append(all[at].facts, found.facts...)
		case !instant(found.from).overlapsAny(in.planned):
			all = append(all, found)
		}
	}
	return all
}

// stoppedCleanly tells whether a node's run, up to some time, ended with its own shutdown.
func (in *incident) stoppedCleanly(node string, by time.Time) bool {
	life := in.of(enrich.Stopping, enrich.Joined).on(node).during(period{to: by})
	return len(life) > 0 && life[len(life)-1].Is == enrich.Stopping
}

// silenceAt is the node's silence that holds a time.
func (in *incident) silenceAt(node string, p period) (evidence.Silence, period, bool) {
	for _, s := range in.Silences {
		own := (period{s.From, cmp.Or(s.To, in.Span.Until)})
		if s.Node == node && own.overlaps(p) && own.length() > 0 {
			return s, own, true
		}
	}
	return evidence.Silence{}, period{}, false
}

// uncleanRestarts are starts with no shutdown before them.
func (in *incident) uncleanRestarts() (all []*outage) {
	for node, starts := range in.of(enrich.Started).by(byNode) {
		served := in.of(enrich.Joined, enrich.Query, enrich.ShardQuery, enrich.Update).on(node)
		var earlierStart time.Time
		for _, start := range starts {
			s, quiet, found := in.silenceAt(node, instant(start.Time.Add(-time.Microsecond)))
			// A shutdown's first line must not be from before what was read.
			known := found && s.From.After(in.Span.Since.Add(2*time.Minute-evidence.LookBack))
			if known && (s.Serving || len(served.during(period{earlierStart, s.From})) > 0) && !in.stoppedCleanly(node, s.From) {
				o := &outage{period: quiet, node: node, died: true}
				joined := in.of(enrich.Joined).on(node).during(period{start.Time, start.Time.Add(10 * time.Minute)})
				if len(joined) > 0 {
					o.to = joined[0].Time
				}
				o.facts = []Fact{in.cite(start, "Its log breaks off with no shutdown, and it starts again %s later.", lasting(quiet.length()))}
				all = append(all, o)
			}
			earlierStart = start.Time
		}
	}
	return all
}

var unheardFor = regexp.MustCompile(`from server in (\d{1,12})ms`)

func unheardMS(l *line) (millis float64) {
	found := unheardFor.FindStringSubmatch(l.Message)
	if found != nil {
		millis, _ = strconv.ParseFloat(found[1], 64)
	}
	return millis
}

// freezes are silences after which a node finds that ZooKeeper has been there all along. A quiet log alone is no evidence.
func (in *incident) freezes() (all []*outage) {
	for _, unheard := range in.of(enrich.SessionUnheard) {
		_, quiet, silent := in.silenceAt(unheard.Node, period{unheard.Time.Add(-2 * time.Second), unheard.Time.Add(-time.Second)})
		if !silent {
			continue
		}
		missed := unheardMS(unheard)
		waking := period{quiet.to, quiet.to.Add(10 * time.Second)}
		// An idle node was silent before it froze.
		quiet.from = later(quiet.from, unheard.Time.Add(-time.Duration(missed)*time.Millisecond))
		expired := in.of(enrich.SessionExpired).during(waking).on(unheard.Node)
		held := in.of(enrich.Query, enrich.ShardQuery, enrich.Update).during(waking).on(unheard.Node).where(func(l *line) bool { return qtime(l) >= missed/2 })
		if quiet.length() < max(shortestStall, time.Duration(missed/2)*time.Millisecond) || len(expired)+len(held) == 0 ||
			len(in.of(enrich.SessionConnected).during(waking).on(unheard.Node)) == 0 || in.withoutQuorum(quiet) {
			continue
		}
		o := &outage{period: quiet, node: unheard.Node}
		o.facts = []Fact{in.cite(unheard, "It logged nothing for %s, and then found that it had not heard from ZooKeeper, which answered at once.", lasting(quiet.length()))}
		if len(expired) > 0 {
			o.facts = append(o.facts, in.cite(expired[0], "Its session had expired meanwhile."))
		}
		for _, expiry := range in.of(enrich.Ensemble).during(quiet) {
			_, session, named := strings.Cut(unheard.Message, "session id ")
			if named && strings.Contains(expiry.Message, session) {
				o.facts = append(o.facts, in.cite(expiry, "ZooKeeper was up, and ended that session."))
			}
		}
		all = append(all, o)
	}
	return all
}

var (
	peerURL        = regexp.MustCompile(`https?://([^/\s]+)/solr`)
	unreachable    = regexp.MustCompile(`ConnectException|Connection refused|refused connection|NoRouteToHost`)
	liveNodesCount = regexp.MustCompile(`\((\d{1,6})\) -> \((\d{1,6})\)`)
)

// refusedBy names the node that an error says cannot be reached.
func refusedBy(l *line) string {
	text := l.Message + " " + l.Stack
	peer := peerURL.FindStringSubmatch(text)
	if peer != nil && unreachable.MatchString(text) && peer[1]+"_solr" != l.Node {
		return peer[1] + "_solr"
	}
	return ""
}

func liveNodesChange(l *line) int {
	counts := liveNodesCount.FindStringSubmatch(l.Message)
	if counts == nil {
		return 0
	}
	before, _ := strconv.Atoi(counts[1])
	after, _ := strconv.Atoi(counts[2])
	return after - before
}

// refusals are seen by a node's peers. One that stops leaves the live nodes first, and then refuses connections. One that
// dies refuses them first, and leaves when its session expires.
func (in *incident) refusals() (all []*outage) {
	changes := in.of(enrich.LiveNodes)
	for peer, refused := range in.of(enrich.ServerError).by(refusedBy) {
		for _, burst := range refused.bursts(time.Minute) {
			first := burst[0].Time
			next := changes.during(period{first.Add(-time.Minute), first.Add(90 * time.Second)})
			if peer == "" || burst.count() < 3 || len(next) == 0 || liveNodesChange(next[0]) >= 0 || next[0].Time.Sub(first) < 2*time.Second || in.stoppedCleanly(peer, next[0].Time) {
				continue
			}
			o := &outage{period: period{first, in.Span.Until}, node: peer, died: true, open: true}
			back := changes.during(period{next[0].Time, in.Span.Until}).where(func(l *line) bool { return liveNodesChange(l) > 0 })
			if len(back) > 0 {
				o.to, o.open = back[0].Time, false
			}
			o.facts = []Fact{
				in.cite(burst[0], "Its peers could not connect to it."),
				in.cite(next[0], "It left the live nodes only %s later, as a node does that has not shut down.", lasting(next[0].Time.Sub(first))),
			}
			all = append(all, o)
		}
	}
	return all
}

// unanswered are the times in which the meta node got no answer from a node that had been answering.
func (in *incident) unanswered() (all []*outage) {
	for _, up := range in.metric(evidence.NodeUp) {
		node, started := up.Labels["node"], in.like(up, startTime, "node")
		for _, spell := range in.spells(up, 1, func(point evidence.Point) bool { return point.Value == 0 }) {
			around := spell.widened(in.Step)
			if up.at(around.from) != 1 || in.stoppedCleanly(node, spell.from) || in.stoppedCleanly(node, around.from) {
				continue
			}
			o := &outage{period: period{spell.from.Add(-in.Step / 2), spell.to}, node: node, open: up.at(around.to) != 1}
			restarted := len(in.of(enrich.Started).during(around).on(node)) > 0 ||
				slices.ContainsFunc(started.during(spell.widened(2*in.Step)), func(point evidence.Point) bool { return around.holds(time.Unix(int64(point.Value), 0)) })
			hangs := len(in.like(up, scrapeHanging, "node").during(spell)) > 0
			_, quiet, silent := in.silenceAt(node, period{around.from, spell.from})
			switch {
			case around.overlapsAny(in.planned):
				continue
			case restarted, o.open && !hangs && spell.length() > 0:
				o.died = true
			case silent && quiet.length() >= shortestStall && (hangs || !o.open):
				o.period = quiet
			default:
				// It was only too busy to answer, or it is too soon to say.
				continue
			}
			if o.open {
				o.to = in.Span.Until
			}
			o.facts = []Fact{in.charted("cluster", spell, "It did not answer the meta node for about %s.", lasting(spell.length()+in.Step))}
			all = append(all, o)
		}
	}
	return all
}
