package indexer

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"sync"

	"github.com/go-faster/jx"
	"golang.org/x/sync/errgroup"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/parse"
	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
)

// Client calls an indexer's routes.
type Client struct {
	httpapi.Client
}

// Imported is what an import read and what the store made of it.
type Imported struct {
	File string `json:"file"`
	parse.Summary
	// Added events are new to the store, and Known ones were there from an earlier import.
	Added int `json:"added"`
	Known int `json:"known"`
	// Shipped events had come from the node itself.
	Shipped  int `json:"shipped"`
	Rejected int `json:"rejected"`
}

// ImportFilter returns those of some events that are to be imported.
type ImportFilter func(context.Context, []event.Event) ([]event.Event, error)

// postsAtOnce keeps the store busy while the next part is read, sent and enriched.
const postsAtOnce = 3

// Import sends a log file's events to the store, where they are searchable when it returns. sieve may be nil.
// If the file cannot be read to its end, the events before that point are imported.
func (c Client) Import(ctx context.Context, name string, read parse.Source, sieve ImportFilter) (Imported, error) {
	up := upload{Client: c, sieve: sieve}
	posting, postingCtx := errgroup.WithContext(ctx)
	posting.SetLimit(postsAtOnce)
	summary, err := read(func(e *event.Event) error {
		// A part ends between two milliseconds, so that the sieve sees all the events of each together.
		last := len(up.events) - 1
		if up.size > batchBytes/2 && (!e.Time.Equal(up.events[last].Time) || up.size > 4*batchBytes) {
			if err := up.encode(postingCtx, posting); err != nil {
				return err
			}
		}
		// Before they leave this machine, and so that they compare with stored ones.
		enrich.MaskEvent(e)
		up.events, up.size = append(up.events, *e), up.size+e.Size()
		return postingCtx.Err()
	})
	sendErr := up.encode(postingCtx, posting)
	sendErr = cmp.Or(posting.Wait(), sendErr)
	return Imported{
		File: name, Summary: summary, Added: up.total.Accepted - up.total.Known, Known: up.total.Known, Shipped: up.shipped, Rejected: up.total.Rejected,
	}, cmp.Or(sendErr, err)
}

type upload struct {
	Client
	sieve   ImportFilter
	events  []event.Event
	size    int
	shipped int

	mu    sync.Mutex
	total store.Written
}

func (u *upload) encode(ctx context.Context, posting *errgroup.Group) (err error) {
	events := u.events
	if u.sieve != nil && len(events) > 0 {
		events, err = u.sieve(ctx, events)
		if err != nil {
			return err
		}
	}
	u.shipped += len(u.events) - len(events)
	body := jx.Writer{Buf: make([]byte, 0, u.size)}
	for i := range events {
		events[i].Write(&body)
	}
	u.events, u.size = u.events[:0], 0
	if len(events) == 0 {
		return nil
	}
	posting.Go(func() error { return u.post(ctx, body.Buf) })
	return nil
}

func (u *upload) post(ctx context.Context, body []byte) error {
	var written store.Written
	err := u.Post(ctx, IngestPath, bytes.NewReader(body), &written)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.total.Add(written)
	return err
}

// Replay indexes a reject again. A mended body takes its place, unless that is empty.
func (c Client) Replay(ctx context.Context, id string, mended []byte) (Replayed, error) {
	var replayed Replayed
	err := c.Post(ctx, "/api/v1/rejected/"+url.PathEscape(id)+"/replay", bytes.NewReader(mended), &replayed)
	return replayed, err
}
