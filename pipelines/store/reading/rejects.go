package reading

import (
	"context"
	"errors"
	"net/url"
	"strconv"

	"helioscope/pipelines/query"
	"helioscope/pipelines/store"
)

// ErrNoSuchReject is the error for an id that names no reject.
var ErrNoSuchReject = errors.New("nothing rejected has that id; `helio logs rejected` lists them")

// Rejects is a page of the rejects, newest first and without their bodies.
type Rejects struct {
	Total   int64
	Rejects []store.Reject
}

// ListRejects returns up to limit rejects, after the first offset.
func (r *Reader) ListRejects(ctx context.Context, offset, limit int) (Rejects, error) {
	params := sorted("*:*", "received desc", limit)
	params.Set("start", strconv.Itoa(offset))
	params.Set("fl", "id,received,via,reason,size,preview")
	return r.findRejects(ctx, params)
}

// Reject returns one reject with its body.
func (r *Reader) Reject(ctx context.Context, id string) (store.Reject, error) {
	found, err := r.findRejects(ctx, url.Values{"q": {"id:" + query.Quote(id)}})
	if err != nil {
		return store.Reject{}, err
	}
	if len(found.Rejects) == 0 {
		return store.Reject{}, ErrNoSuchReject
	}
	return found.Rejects[0], nil
}

func (r *Reader) findRejects(ctx context.Context, params url.Values) (Rejects, error) {
	found := Rejects{Rejects: []store.Reject{}}
	view, err := r.Store.Serving(ctx, store.RejectedCollection)
	if err != nil {
		return found, err
	}
	found.Total, err = view.Select(ctx, params, &found.Rejects, nil)
	return found, err
}
