package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/shape"
	"helioscope/platform/render"
)

var expensiveQuery = rule{
	rank: 80, cause: "expensive-query", title: "One kind of query is very costly", find: findExpensiveQuery,
	explains: []string{"slow-shard", "cpu-saturated", "gc-pressure", "useless-cache"},
	alerts:   []string{"SolrQueriesSlow", "HostCpuHigh", "SolrGcTimeHigh"},
}

// A kind of query is a cause if it has a costly trait, is slow while others are not, and takes much of the time of all.
const (
	largeWindow      = 10_000
	expensiveMS      = 100
	expensiveFactor  = 8
	leastExpensiveMS = 5000
	leastTimeShare   = 0.3
)

type trait struct{ name, advice string }

var leadingWildcard = regexp.MustCompile(`(?:^|[\s:(+-])(?:[*?]+[\pL\pN]|/\.[*+])`)

// traitOf finds what makes a query costly by its parameters alone.
func traitOf(l *line) *trait {
	var found *trait
	for name, encoded := range shape.Pairs(l.Params()) {
		value := shape.Decode(encoded)
		number, _ := strconv.ParseInt(value, 10, 64)
		switch {
		case name == "start" && number >= largeWindow:
			return &trait{fmt.Sprintf("deep paging (start=%d)", number), "Page with cursorMark and a sort that ends in id, and refuse a large start in the application. Each shard sorts start + rows documents."}
		case (name == "rows" || name == "group.limit") && number >= largeWindow:
			found = &trait{fmt.Sprintf("a huge %s=%d", name, number), "Ask for fewer rows, and read a whole result with cursorMark or the /export handler."}
		case strings.HasSuffix(name, "facet.limit") && (number < 0 || number >= largeWindow):
			found = &trait{fmt.Sprintf("a facet of all values (%s=%d)", name, number), "Set facet.limit to what is shown. To count a field's values use the hll() aggregation, and to list them all, /export."}
		case (name == "q" || name == "fq") && found == nil && leadingWildcard.MatchString(value):
			found = &trait{"a leading wildcard", "A leading wildcard reads every term of its field. Index the field with ReversedWildcardFilterFactory or n-grams, or refuse such searches."}
		}
	}
	return found
}

var (
	facetField  = regexp.MustCompile(`facet\.(?:field|pivot)=(?:\{![^}]*\})?([\w.]+)|json\.facet=.*?field"?:"?([\w.]+)`)
	filterField = regexp.MustCompile(` fq=[+-]?([\w.]+):`)
	// otherCost is what could make a query slow instead.
	otherCost = regexp.MustCompile(`\{!|\w\(|group|stats|hl[=.]|spellcheck|mlt|~`)
)

// suspectOf names a field that the slow queries filter or facet on, and the quick ones do not. Logs do not have the schema.
func suspectOf(fingerprint string, quick []string) *trait {
	for _, use := range []struct {
		pattern      *regexp.Regexp
		name, advice string
	}{
		{facetField, "a facet on %s, which probably has very many values", "Count its values with json.facet={n:\"hll(%s)\"}. If they are many, facet on a coarser field or on fewer hits, and give it docValues."},
		{filterField, "a filter on %s, which is probably not indexed", "Check /schema/fields/%s?showDefaults=true. With indexed=false Solr reads the docValues of every document: set indexed=true and index again."},
	} {
		for _, found := range use.pattern.FindAllStringSubmatch(fingerprint, -1) {
			field := strings.Join(found[1:], "")
			if !otherCost.MatchString(fingerprint) && !slices.ContainsFunc(quick, func(other string) bool { return strings.Contains(other, found[0]) }) {
				return &trait{fmt.Sprintf(use.name, field), fmt.Sprintf(use.advice, field)}
			}
		}
	}
	return nil
}

func byFingerprint(l *line) string { return l.Fingerprint }

func findExpensiveQuery(in *incident) (all []*Finding) {
	var outages []period
	for _, o := range in.outages {
		outages = append(outages, o.period)
	}
	// The same fingerprint has the first page and the ten-thousandth.
	sortOf := func(l *line) string { return fmt.Sprint(traitOf(l) != nil, l.Fingerprint) }
	for collection, queries := range in.of(enrich.Query).where(func(l *line) bool { return !period{l.Start(), l.Time}.overlapsAny(outages) }).by(byCollection) {
		for _, alike := range queries.largest(10, sortOf, lines.totalMS) {
			for _, burst := range alike.bursts(2 * time.Minute) {
				f := in.judgeCost(burst, queries)
				if f != nil {
					f.Collection, all = collection, append(all, f)
				}
			}
		}
	}
	return all
}

func (in *incident) judgeCost(own, all lines) *Finding {
	slowest, when := own.most(qtime), period{own[0].Start(), own.period().to}
	if own.medianMS() < expensiveMS || own.totalMS() < leastExpensiveMS {
		return nil
	}
	isOwn := map[*line]bool{}
	for _, l := range own {
		isOwn[l] = true
	}
	others := all.during(when).where(func(l *line) bool { return !isOwn[l] })
	share, found := own.totalMS()/(own.totalMS()+others.totalMS()), traitOf(slowest)
	// Where it has the machine to itself the others slow down too, and are then taken at their usual speed.
	usual := others.medianMS()
	if found != nil {
		usual = min(usual, all.where(func(l *line) bool { return !isOwn[l] }).quantile(0.25, qtime))
	} else if len(own) >= 10 && len(others) >= 10 {
		found = suspectOf(slowest.Fingerprint, all.where(func(l *line) bool { return qtime(l) < own.medianMS()/expensiveFactor && !isOwn[l] }).distinct(byFingerprint))
	}
	if found == nil || share < leastTimeShare || own.medianMS() < expensiveFactor*usual {
		return nil
	}
	cost := Fact{Time: when.from, Link: in.page("/queries", when, term("collection", slowest.Collection))}
	cost.Text = fmt.Sprintf("%s of them took %s in all, which is %s of the time of all queries.", render.Count(int64(own.count()+0.5)), millis(own.totalMS()), render.Percent(share))
	if len(others) > 0 {
		cost.Text += fmt.Sprintf(" The others' median was %s.", millis(others.medianMS()))
	}
	return &Finding{
		when: when, about: slowest.Fingerprint, Advice: found.advice, Evidence: []Fact{cost, in.cite(slowest, "The slowest took %s.", millis(qtime(slowest)))},
		Summary: fmt.Sprintf("Queries with %s took %s each: %s", found.name, millis(own.medianMS()), slowest.Fingerprint),
	}
}
