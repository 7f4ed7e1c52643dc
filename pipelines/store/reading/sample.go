package reading

import (
	"context"
	"fmt"
	"math/big"

	"helioscope/pipelines/event"
)

// Sample returns all events that match if they are at most search.Limit, and else about that many, spread evenly.
// total counts all that match. The events are in no order.
func (r *Reader) Sample(ctx context.Context, search Search) (events []event.Event, total int64, err error) {
	selected, err := r.selectLines(ctx, search)
	if err != nil {
		return nil, 0, err
	}
	total, err = selected.Count(ctx, selected.lines)
	if err != nil {
		return nil, 0, err
	}
	if total == 0 {
		return nil, 0, nil
	}
	params := sorted(selected.lines, "seq asc", 2*search.Limit)
	limit := int64(search.Limit)
	if total > limit {
		params.Set("fq", fmt.Sprintf("{!frange l=0 u=0 cache=false cost=200}mod(seq,%d)", stride(total, limit)))
	}
	events, err = selected.Events(ctx, params)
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
