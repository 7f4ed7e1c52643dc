package indexer

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"helioscope/pipelines/store"
	"helioscope/pipelines/store/retention"
	"helioscope/platform/httpapi"
)

const damagedPath = "/api/v1/damaged"

// DamagedParts is the store's collections that are damaged or set aside.
type DamagedParts struct {
	Parts []store.Damaged `json:"damaged"`
}

func (ix *Indexer) listDamaged(w http.ResponseWriter, r *http.Request) {
	parts, err := retention.Quarantine{Writer: ix.writer}.List(r.Context())
	if err != nil {
		httpapi.Fail(w, http.StatusServiceUnavailable, err)
		return
	}
	httpapi.Reply(w, http.StatusOK, DamagedParts{parts})
}

func changingPart(change func(ctx context.Context, part string) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := change(r.Context(), r.PathValue("part"))
		switch {
		case errors.Is(err, retention.ErrNotDamaged):
			httpapi.Fail(w, http.StatusNotFound, err)
		case err != nil:
			httpapi.Fail(w, http.StatusServiceUnavailable, err)
		default:
			httpapi.Reply(w, http.StatusOK, struct{}{})
		}
	}
}

// Damaged lists the store's parts that are damaged or set aside.
func (c Client) Damaged(ctx context.Context) ([]store.Damaged, error) {
	var reply DamagedParts
	err := c.Get(ctx, damagedPath, nil, &reply)
	return reply.Parts, err
}

// SetAside takes a part of the store out of use, and keeps its files.
func (c Client) SetAside(ctx context.Context, part string) error {
	return c.Post(ctx, damagedPath+"/"+url.PathEscape(part)+"/set-aside", nil, nil)
}

// PutBack undoes SetAside.
func (c Client) PutBack(ctx context.Context, part string) error {
	return c.Post(ctx, damagedPath+"/"+url.PathEscape(part)+"/put-back", nil, nil)
}

// DeleteSetAside deletes a part that has been set aside.
func (c Client) DeleteSetAside(ctx context.Context, part string) error {
	return c.Post(ctx, damagedPath+"/"+url.PathEscape(part)+"/delete", nil, nil)
}
