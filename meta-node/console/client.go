package console

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
	"helioscope/platform/timerange"
)

// Client calls a console's API.
type Client struct {
	httpapi.Client
}

func spanParams(span timerange.Range) url.Values {
	params := url.Values{}
	for name, at := range map[string]time.Time{"since": span.Since, "until": span.Until} {
		if !at.IsZero() {
			params.Set(name, at.UTC().Format(timerange.Layout))
		}
	}
	return params
}

// Search passes up to limit events to each, newest first, and tells whether there are more.
func (c Client) Search(ctx context.Context, text string, span timerange.Range, limit int, each func(*event.Event) error) (more bool, err error) {
	params := spanParams(span)
	params.Set("q", text)
	for {
		var page store.Page
		params.Set("limit", strconv.Itoa(min(limit, store.MaxPageSize)))
		if err := c.Get(ctx, searchPath, params, &page); err != nil {
			return false, err
		}
		for i := range page.Events {
			if err := each(&page.Events[i]); err != nil {
				return false, err
			}
		}
		limit -= len(page.Events)
		if limit <= 0 || page.Next == "" {
			return page.Next != "", nil
		}
		params.Set("cursor", page.Next)
	}
}

// Count returns how many events match.
func (c Client) Count(ctx context.Context, text string, span timerange.Range) (int64, error) {
	var reply countReply
	params := spanParams(span)
	params.Set("q", text)
	err := c.Get(ctx, countPath, params, &reply)
	return reply.Count, err
}

// Diagnose names the causes of trouble in a span of time, in one cluster or, for "", in all.
func (c Client) Diagnose(ctx context.Context, cluster string, span timerange.Range) (diagnosis Diagnosis, err error) {
	params := spanParams(span)
	params.Set("cluster", cluster)
	err = c.Get(ctx, diagnosePath, params, &diagnosis)
	return diagnosis, err
}

// Verify returns the ledger of a span of time.
func (c Client) Verify(ctx context.Context, span timerange.Range) (ledger.Report, error) {
	var report ledger.Report
	err := c.Get(ctx, verifyPath, spanParams(span), &report)
	return report, err
}

// Rejects lists up to limit rejects, newest first.
func (c Client) Rejects(ctx context.Context, limit int) (store.Rejects, error) {
	all := store.Rejects{Rejects: []store.Reject{}}
	for {
		var page store.Rejects
		params := url.Values{"offset": {strconv.Itoa(len(all.Rejects))}, "limit": {strconv.Itoa(min(limit-len(all.Rejects), store.MaxPageSize))}}
		err := c.Get(ctx, rejectedPath, params, &page)
		all = store.Rejects{Total: page.Total, Rejects: append(all.Rejects, page.Rejects...)}
		if err != nil || len(page.Rejects) < store.MaxPageSize || len(all.Rejects) >= limit {
			return all, err
		}
	}
}

// Reject returns one reject with its body.
func (c Client) Reject(ctx context.Context, id string) (store.Reject, error) {
	var reject store.Reject
	err := c.Get(ctx, rejectedPath+"/"+url.PathEscape(id), nil, &reject)
	return reject, err
}
