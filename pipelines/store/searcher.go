package store

import (
	"context"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// Searcher answers queries as people write them, from the store itself or through a console.
type Searcher interface {
	// Search passes up to limit events to each, newest first, and tells whether there are more.
	Search(ctx context.Context, text string, span timerange.Range, limit int, each func(*event.Event) error) (more bool, err error)
	Count(ctx context.Context, text string, span timerange.Range) (int64, error)
}

// Searcher returns the store as one.
func (s *Store) Searcher() Searcher { return searcher{s} }

type searcher struct{ store *Store }

func (s searcher) Search(ctx context.Context, text string, span timerange.Range, limit int, each func(*event.Event) error) (bool, error) {
	parsed, err := query.Parse(text)
	for search := (Search{Query: parsed, Span: span}); err == nil; {
		var page Page
		search.Limit = limit
		page, err = s.store.Search(ctx, search)
		for i := 0; i < len(page.Events) && err == nil; i++ {
			err = each(&page.Events[i])
		}
		limit, search.Cursor = limit-len(page.Events), page.Next
		if limit <= 0 || page.Next == "" {
			return page.Next != "", err
		}
	}
	return false, err
}

func (s searcher) Count(ctx context.Context, text string, span timerange.Range) (int64, error) {
	parsed, err := query.Parse(text)
	if err != nil {
		return 0, err
	}
	return s.store.Count(ctx, Search{Query: parsed, Span: span})
}
