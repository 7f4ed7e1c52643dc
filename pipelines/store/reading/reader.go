// Package reading searches and counts the events of the store.
package reading

import "helioscope/pipelines/store"

// Reader answers searches.
type Reader struct{ *store.Store }

// NewReader returns a reader. It does not connect.
func NewReader(config store.Config, limits store.Limits) (*Reader, error) {
	open := store.OpenForPeople
	if limits == (store.Limits{}) {
		open = store.Open
	}
	opened, err := open(config)
	return &Reader{opened}, err
}

// These move here from the store.
type (
	Search       = store.Search
	Page         = store.Page
	Surroundings = store.Surroundings
	Histogram    = store.Histogram
	Pattern      = store.Pattern
	Patterns     = store.Patterns
	Value        = store.Value
	Values       = store.Values
	Tail         = store.Tail
	Skipped      = store.Skipped
	RecentIDs    = store.RecentIDs
	Searcher     = store.Searcher
	Rejects      = store.Rejects
)

// These move here from the store.
const (
	MaxPageSize = store.MaxPageSize
	TailOverlap = store.TailOverlap
)

// These move here from the store.
var (
	ErrBadCursor    = store.ErrBadCursor
	ErrNoSuchEvent  = store.ErrNoSuchEvent
	ErrNoSuchReject = store.ErrNoSuchReject
	CheckCounted    = store.CheckCounted
)
