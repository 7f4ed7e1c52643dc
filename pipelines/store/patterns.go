package store

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// maxPatternLevels is how many levels are looked at. A producer can make up any number.
const maxPatternLevels = 100

// Pattern is all the events of one level that have one pattern or, for queries, one fingerprint.
type Pattern struct {
	// Field is "pattern" or "fingerprint".
	Field string `json:"field"`
	Text  string `json:"text"`
	Level string `json:"level"`
	Count int64  `json:"count"`
	// Since and Until are the times of its first and last event.
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// New says that the search finds none like it in the baseline.
	New bool `json:"new"`
}

// Patterns has the new ones first, and then the commonest.
type Patterns struct {
	Patterns []Pattern `json:"patterns"`
	// More says that some were left out.
	More bool `json:"more"`
	// Incomplete says that there were too many to look at: a common or new one may be left out, and a count may be too low.
	Incomplete bool `json:"incomplete,omitempty"`
	// Baseline is the time before the search's. It is absent if the store has no event from then.
	Baseline timerange.Range `json:"baseline,omitzero"`
}

var patternFields = []string{"pattern", "fingerprint"}

// Patterns groups what a search finds, and returns up to search.Limit of the groups.
func (s *Store) Patterns(ctx context.Context, search Search) (Patterns, error) {
	found, err := s.countPatterns(ctx, search)
	if err == nil && !search.Span.Since.IsZero() && len(found.Patterns) > 0 {
		length := max(cmp.Or(search.Span.Until, s.Now()).Sub(search.Span.Since), day)
		err = s.markNew(ctx, &found, search.Query, timerange.Range{Since: search.Span.Since.Add(-length), Until: search.Span.Since.Add(-time.Millisecond)})
	}
	rank := func(p Pattern) int { return map[bool]int{false: 1}[p.New] }
	slices.SortFunc(found.Patterns, func(a, b Pattern) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Text, b.Text))
	})
	if len(found.Patterns) > search.Limit {
		found.Patterns, found.More = found.Patterns[:search.Limit], true
	}
	return found, err
}

func (s *Store) countPatterns(ctx context.Context, search Search) (Patterns, error) {
	all := Patterns{Patterns: []Pattern{}}
	selected, err := s.selectEvents(ctx, search)
	if err != nil {
		return all, err
	}
	type groups = buckets[struct {
		Val   string
		Count int64
		timerange.Range
	}]
	type level struct {
		Val                  string
		Pattern, Fingerprint groups
	}
	times := object{"since": "min(event_timestamp)", "until": "max(event_timestamp)"}
	byText := object{}
	for _, field := range patternFields {
		byText[field] = object{"type": "terms", "field": field, "limit": maxDistinct, "facet": times}
	}
	levels := object{"type": "terms", "field": "level", "limit": maxPatternLevels, "missing": true, "facet": byText}
	found, err := facet[struct {
		Levels struct {
			Buckets []level
			Missing level
		}
	}](ctx, s, selected.collections, selected.requests(), object{"levels": levels})
	if err != nil {
		return all, err
	}
	all.Incomplete = len(found.Levels.Buckets) == maxPatternLevels
	for _, level := range append(found.Levels.Buckets, found.Levels.Missing) {
		for i, counted := range []groups{level.Pattern, level.Fingerprint} {
			all.Incomplete = all.Incomplete || len(counted.Buckets) == maxDistinct
			for _, group := range counted.Buckets {
				all.Patterns = append(all.Patterns, Pattern{
					Field: patternFields[i], Text: group.Val, Level: level.Val, Count: group.Count, Since: group.Since, Until: group.Until,
				})
			}
		}
	}
	all.More = all.Incomplete
	return all, nil
}

func (s *Store) markNew(ctx context.Context, found *Patterns, q query.Query, baseline timerange.Range) error {
	collections, err := s.Collections(ctx, Logs, baseline)
	if err != nil {
		return err
	}
	count, err := s.count(ctx, collections, url.Values{"q": {timeFilter(baseline)}})
	if err != nil || count == 0 {
		return err
	}
	found.Baseline = baseline
	// Patterns and fingerprints have commas, and are one line.
	const separator = "\n"
	for _, field := range patternFields {
		unseen := map[string]bool{}
		var texts []string
		for _, pattern := range found.Patterns {
			if pattern.Field == field && !unseen[pattern.Text] && !strings.Contains(pattern.Text, separator) {
				unseen[pattern.Text], texts = true, append(texts, pattern.Text)
			}
		}
		if texts == nil {
			continue
		}
		var reply selectReply[struct{}, struct{ Seen labelFacet }]
		if err := s.ask(ctx, collections, url.Values{
			"q": {matching(q, baseline)}, "rows": {"0"}, "json.facet": {object{"seen": object{"type": "terms", "field": field, "limit": -1}}.String()},
			"fq": {"{!terms f=" + field + " separator=$separator v=$texts}"}, "separator": {separator}, "texts": {strings.Join(texts, separator)},
		}, &reply); err != nil {
			return err
		}
		for _, seen := range reply.Facets.Seen.Buckets {
			delete(unseen, seen.Val)
		}
		for i, pattern := range found.Patterns {
			found.Patterns[i].New = pattern.New || pattern.Field == field && unseen[pattern.Text]
		}
	}
	return nil
}
