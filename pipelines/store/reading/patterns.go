package reading

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// maxPatternLevels is how many levels are looked at. A producer can make up any number.
const maxPatternLevels = 100

// Pattern is all the events of one level that have one pattern or, for queries, one fingerprint.
type Pattern struct {
	// Field is "pattern" or "fingerprint".
	Field string
	Text  string
	Level string
	Count int64
	// Since and Until are the times of its first and last event.
	Since time.Time
	Until time.Time
	// New says that the search finds no event with this text in the baseline.
	New bool
}

// Patterns has the new ones first, and then the commonest.
type Patterns struct {
	Patterns []Pattern
	// More says that some were left out.
	More bool
	// Incomplete says that there were too many to look at: a common or new one may be left out, and a count may be too low.
	Incomplete bool
	// Baseline is the span before that of the search. It is absent if the store has no event from then.
	Baseline timerange.Range
}

var patternFields = []string{"pattern", "fingerprint"}

// Patterns groups what a search finds, and returns up to search.Limit of the groups.
func (r *Reader) Patterns(ctx context.Context, search Search) (Patterns, error) {
	found, err := r.countPatterns(ctx, search)
	if err != nil {
		return found, err
	}
	since := search.Span.Since
	if !since.IsZero() && len(found.Patterns) > 0 {
		length := max(cmp.Or(search.Span.Until, time.Now()).Sub(since), store.Day)
		baseline := timerange.Range{Since: since.Add(-length), Until: since.Add(-time.Millisecond)}
		if err := r.markNew(ctx, &found, search.Query, baseline); err != nil {
			return found, err
		}
	}
	slices.SortFunc(found.Patterns, newThenCommonest)
	if len(found.Patterns) > search.Limit {
		found.Patterns, found.More = found.Patterns[:search.Limit], true
	}
	return found, nil
}

func newThenCommonest(a, b Pattern) int {
	switch {
	case a.New == b.New:
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text))
	case a.New:
		return -1
	}
	return 1
}

func (r *Reader) countPatterns(ctx context.Context, search Search) (Patterns, error) {
	all := Patterns{Patterns: []Pattern{}}
	selected, err := r.selectCounted(ctx, search)
	if err != nil {
		return all, err
	}
	byText := store.Object{}
	for _, field := range patternFields {
		byText[field] = store.Terms(field, maxDistinct).Nest(store.TimeBounds())
	}
	levels := store.Terms("level", maxPatternLevels).Nest(byText).With("missing", true)
	var found struct {
		Levels store.Buckets[struct {
			Val                  string
			Pattern, Fingerprint store.Buckets[timedTally]
		}]
	}
	if err := selected.Facet(ctx, selected.counted(), store.Object{"levels": levels}, &found); err != nil {
		return all, err
	}
	all.Incomplete = len(found.Levels.Buckets) == maxPatternLevels
	for _, level := range found.Levels.WithMissing() {
		for i, groups := range [][]timedTally{level.Pattern.Buckets, level.Fingerprint.Buckets} {
			all.Incomplete = all.Incomplete || len(groups) == maxDistinct
			for _, group := range groups {
				all.Patterns = append(all.Patterns, Pattern{
					Field: patternFields[i], Text: group.Val, Level: level.Val, Count: group.Count, Since: group.Since, Until: group.Until,
				})
			}
		}
	}
	all.More = all.Incomplete
	return all, nil
}

// markNew marks the patterns that the query does not find in the baseline, unless the store has no event from then.
func (r *Reader) markNew(ctx context.Context, found *Patterns, q query.Query, baseline timerange.Range) error {
	view, err := r.Store.Logs(ctx, baseline)
	if err != nil {
		return err
	}
	count, err := view.Count(ctx, store.During(baseline))
	if err != nil {
		return err
	}
	if count == 0 {
		return nil
	}
	found.Baseline = baseline
	// A comma cannot separate patterns and fingerprints, as they have commas. They are one line each.
	const separator = "\n"
	for _, field := range patternFields {
		unseen := map[string]bool{}
		var texts []string
		for _, pattern := range found.Patterns {
			if pattern.Field == field && !unseen[pattern.Text] && !strings.Contains(pattern.Text, separator) {
				unseen[pattern.Text] = true
				texts = append(texts, pattern.Text)
			}
		}
		if texts == nil {
			continue
		}
		params := url.Values{
			"q": {matching(q, baseline)}, "rows": {"0"}, "json.facet": {store.Object{"seen": store.Terms(field, store.NoLimit)}.String()},
			"fq":        {"{!terms f=" + field + " separator=$separator v=$texts}"},
			"separator": {separator}, "texts": {strings.Join(texts, separator)},
		}
		var reply struct{ Seen store.Labels }
		if _, err := view.Select(ctx, params, nil, &reply); err != nil {
			return err
		}
		for _, seen := range reply.Seen.Values() {
			delete(unseen, seen)
		}
		for i, pattern := range found.Patterns {
			if pattern.Field == field {
				found.Patterns[i].New = unseen[pattern.Text]
			}
		}
	}
	return nil
}
