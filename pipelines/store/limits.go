package store

import (
	"cmp"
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

// QueryTimeLimit is how long Solr may work on one query of a person's.
const QueryTimeLimit = 30 * time.Second

// ErrTooSlow is the error of a query that was stopped at its time limit.
var ErrTooSlow = fmt.Errorf("the search took over %s; choose a shorter time range, or add a word or a field that narrows it", QueryTimeLimit)

// OpenForPeople is Open for searches that anyone may start. Each query has a time limit and stops when its caller
// leaves, and only a few run at once, which leaves CPU for indexing.
func OpenForPeople(config Config) (*Store, error) {
	s, err := Open(config)
	if err == nil {
		s.slots = make(chan struct{}, max(3, runtime.NumCPU())*max(1, len(config.URLs)))
	}
	return s, err
}

// WithinLimits waits for a query's turn, adds its limits to params, and calls send. It needs OpenForPeople.
func (s *Store) WithinLimits(ctx context.Context, collections []string, params url.Values, send func(context.Context) error) error {
	// Solr's own verdict should come first, and it looks at its clock only now and then.
	ctx, cancel := context.WithTimeoutCause(ctx, QueryTimeLimit+5*time.Second, ErrTooSlow)
	defer cancel()
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return fmt.Errorf("%w: it is busy with other searches; try again shortly", ErrUnavailable)
	}
	id := rand.Text()
	params.Set("timeAllowed", strconv.FormatInt(QueryTimeLimit.Milliseconds(), 10))
	params.Set("canCancel", "true")
	params.Set("queryUUID", id)
	// Solr passes the first on to shards as the second, but not when one local core can answer alone.
	params.Set("queryID", id)
	err := send(ctx)
	if err != nil && ctx.Err() != nil {
		s.cancelQuery(ctx, collections, id)
		return cmp.Or(context.Cause(ctx), err)
	}
	return err
}

// cancelQuery is needed because Solr goes on with a query whose connection has closed.
func (s *Store) cancelQuery(ctx context.Context, collections []string, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	// It fails for a query that has just ended, and the time limit covers any other failure.
	_, _ = inParallel(collections, func(collection string) (struct{}, error) {
		return struct{}{}, s.solr.Do(ctx, solrapi.Request{Path: collection + "/tasks/cancel", Params: url.Values{"queryUUID": {id}}}, nil)
	})
}

func (s *Store) askWithinLimits(ctx context.Context, collections []string, params url.Values, reply anyReply) error {
	err := s.WithinLimits(ctx, collections, params, func(ctx context.Context) error {
		return unavailable(s.solr.Select(ctx, collections[len(collections)-1], params, reply))
	})
	if err == nil && reply.isPartial() || errors.Is(err, context.DeadlineExceeded) {
		return ErrTooSlow
	}
	return err
}

// Limits keep searches from taking the CPU that indexing needs. The zero value sets none.
type Limits struct {
	Timeout        time.Duration
	QueriesPerNode int
}

// Interactive is the limits for searches that anyone may start.
var Interactive = Limits{Timeout: QueryTimeLimit, QueriesPerNode: max(3, runtime.NumCPU())}

// At returns a client whose clock stands at the given time.
func (s *Store) At(now time.Time) *Store {
	return &Store{
		Now: func() time.Time { return now }, config: s.config, solr: s.solr, slots: s.slots,
		overflowed: map[[2]Partition]overflowCheck{}, emptySince: map[string]time.Time{}, loadTried: map[string]time.Time{},
	}
}
