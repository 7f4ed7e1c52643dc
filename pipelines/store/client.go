package store

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// LayoutMaxAge is how long a client goes by the layout that it has read. It is less than Solr takes to restart, so a
// search never reaches a recovering collection without knowing it.
const LayoutMaxAge = time.Second

// Client is a connection to the store. It is safe for concurrent use, and any number of clients can share a store.
type Client struct {
	Config Config
	Limits Limits
	// Solr is the plain client underneath, which knows nothing of partitions or limits.
	Solr *solrapi.Client

	// running bounds the number of queries under way, if there are limits.
	running *semaphore.Weighted

	mu         sync.Mutex
	layout     Layout
	layoutRead time.Time
}

// NewClient returns a client. It does not connect.
func NewClient(config Config, limits Limits) (*Client, error) {
	access, err := solrapi.ReadAccess(config.Username, config.PasswordFile, config.CAFile)
	if err != nil {
		return nil, fmt.Errorf("store.password_file or store.ca_file: %w", err)
	}
	running := semaphore.NewWeighted(int64(limits.QueriesPerNode * max(1, len(config.URLs))))
	return &Client{Config: config, Limits: limits, Solr: access.Client(config.URLs...), running: running}, nil
}

// Layout returns a layout that is at most LayoutMaxAge old.
func (c *Client) Layout(ctx context.Context) (Layout, error) {
	c.mu.Lock()
	known, age := c.layout, time.Since(c.layoutRead)
	c.mu.Unlock()
	if age < LayoutMaxAge {
		return known, nil
	}
	return c.ReadLayout(ctx)
}

// LastLayout is the layout as it was last read, however long ago.
func (c *Client) LastLayout() Layout {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.layout
}

// ReadLayout asks Solr for the layout now.
func (c *Client) ReadLayout(ctx context.Context) (Layout, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	asked := time.Now()
	state, err := c.Solr.ProbedState(ctx)
	if err != nil {
		return Layout{}, Unavailable(err)
	}
	l := Layout{state}
	if err := l.checkFormat(); err != nil {
		return Layout{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if asked.After(c.layoutRead) {
		c.layout, c.layoutRead = l, asked
	}
	return l, nil
}

// Readable returns the partitions to read for a span of time, oldest first. There may be none. It fails if one of them
// cannot serve, except that a context from AllowUnread lets it leave out those that are damaged.
func (c *Client) Readable(ctx context.Context, family Family, span timerange.Range) (Partitions, error) {
	l, err := c.Layout(ctx)
	if err != nil {
		return nil, err
	}
	if !l.IsSetUp(family) {
		return nil, fmt.Errorf("%w: no indexer has set it up yet; see `helio status`", ErrUnavailable)
	}
	partitions := l.Partitions(family).Where(func(p Partition) bool {
		return l.isOpen(p) && p.MayHold(span) && !l.skipDamaged(ctx, p.Name())
	})
	return partitions, l.RequireServing(partitions.Names()...)
}

// Logs returns a view of the Readable partitions of logs.
func (c *Client) Logs(ctx context.Context, span timerange.Range) (View, error) {
	partitions, err := c.Readable(ctx, Logs, span)
	return c.View(partitions.Names()...), err
}

// Serving returns a view of one collection, such as the ledger, after making sure that it can serve.
// It treats the collection's damaged generations as Readable does.
func (c *Client) Serving(ctx context.Context, collection string) (View, error) {
	l, err := c.Layout(ctx)
	if err != nil {
		return View{}, err
	}
	for _, generation := range l.generations(collection) {
		name := withGeneration(collection, generation)
		if l.isDamaged(name) && !l.skipDamaged(ctx, name) {
			return View{}, l.RequireServing(name)
		}
	}
	return c.View(collection), l.RequireServing(l.resolve(collection))
}
