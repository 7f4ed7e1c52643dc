package store

import (
	"context"
	"fmt"
	"math/big"
	"net/url"
	"strconv"

	"helioscope/pipelines/event"
)

// Sample returns all events that match if they are at most search.Limit, and else about that many, spread evenly.
// total counts all that match. The events are in no order.
func (s *Store) Sample(ctx context.Context, search Search) (events []event.Event, total int64, err error) {
	search.Span = s.endingNow(search.Span)
	collections, err := s.Collections(ctx, Logs, search.Span)
	if err != nil {
		return nil, 0, err
	}
	all := matching(search.Query, search.Span)
	total, err = s.count(ctx, collections, url.Values{"q": {all}})
	if err != nil || total == 0 {
		return nil, total, err
	}
	params := url.Values{"q": {all}, "sort": {"seq asc"}, "rows": {strconv.Itoa(2 * search.Limit)}}
	limit := int64(search.Limit)
	if total > limit {
		params.Set("fq", fmt.Sprintf("{!frange l=0 u=0 cache=false cost=200}mod(seq,%d)", stride(total, limit)))
	}
	events, err = s.events(ctx, collections, params)
	return events, total, err
}

// stride is a prime over 3, so that it does not fall in step with the few lines that each request writes.
func stride(total, limit int64) int64 {
	every := max((total+limit-1)/limit, 5)
	for !big.NewInt(every).ProbablyPrime(0) {
		every++
	}
	return every
}

// First returns the oldest event that matches, if any does.
func (s *Store) First(ctx context.Context, search Search) ([]event.Event, error) {
	search.Span = s.endingNow(search.Span)
	collections, err := s.Collections(ctx, Logs, search.Span)
	if err != nil {
		return nil, err
	}
	return s.events(ctx, collections, url.Values{"q": {matching(search.Query, search.Span)}, "sort": {inOrder}, "rows": {"1"}})
}
