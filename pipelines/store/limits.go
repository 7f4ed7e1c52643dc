package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"strconv"
	"time"

	"helioscope/platform/solrapi"
)

// Limits keep searches from taking the CPU that indexing needs. A query within limits also stops when its caller
// leaves. Set both fields, or neither for no limits.
type Limits struct {
	// Timeout is how long Solr may work on one query.
	Timeout time.Duration
	// QueriesPerNode is how many queries run at once, for each node of the store.
	QueriesPerNode int
}

// Interactive is the limits for searches that anyone may start.
var Interactive = Limits{Timeout: 30 * time.Second, QueriesPerNode: max(3, runtime.NumCPU())}

// ErrTooSlow is wrapped by the error of a query that was stopped at its time limit.
var ErrTooSlow = errors.New("choose a shorter time range, or add a word or a field that narrows it")

// TooSlow is the error of a query that was stopped at the time limit.
func (l Limits) TooSlow() error {
	return fmt.Errorf("the search took over %s; %w", l.Timeout, ErrTooSlow)
}

// WithinLimits waits for a query's turn, adds the limits to params, and calls send. The client must have limits.
func (c *Client) WithinLimits(ctx context.Context, collections []string, params url.Values, send func(context.Context) error) error {
	// Solr should stop the query before we do, and it looks at its clock only now and then.
	ctx, cancel := context.WithTimeoutCause(ctx, c.Limits.Timeout+5*time.Second, c.Limits.TooSlow())
	defer cancel()
	if c.running.Acquire(ctx, 1) != nil {
		return fmt.Errorf("%w: it is busy with other searches; try again shortly", ErrUnavailable)
	}
	defer c.running.Release(1)
	id := rand.Text()
	params.Set("timeAllowed", strconv.FormatInt(c.Limits.Timeout.Milliseconds(), 10))
	params.Set("canCancel", "true")
	params.Set("queryUUID", id)
	// Solr passes queryUUID on to shards as queryID, but not when one local core can answer alone.
	params.Set("queryID", id)
	err := send(ctx)
	if err != nil && ctx.Err() != nil {
		c.cancelQuery(ctx, collections, id)
		return context.Cause(ctx)
	}
	return err
}

// cancelQuery is needed because Solr goes on with a query whose connection has closed.
func (c *Client) cancelQuery(ctx context.Context, collections []string, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	// It fails for a query that has just ended, and the time limit covers any other failure.
	_ = c.View(collections...).Each(func(i int, _ View) error {
		return c.Solr.Do(ctx, solrapi.Request{Path: collections[i] + "/tasks/cancel", Params: url.Values{"queryUUID": {id}}}, nil)
	})
}
