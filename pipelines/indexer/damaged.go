package indexer

import (
	"context"
	"net/http"
	"net/url"

	"helioscope/pipelines/store"
)

const damagedPath = "/api/v1/damaged"

// DamagedParts is the store's collections that are damaged or set aside.
type DamagedParts struct {
	Parts []store.Damaged `json:"damaged"`
}

func changingPart(change func(ctx context.Context, part string) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		respond(w, struct{}{}, change(r.Context(), r.PathValue("part")))
	}
}

// Damaged lists the store's parts that are damaged or set aside.
func (c Client) Damaged(ctx context.Context) ([]store.Damaged, error) {
	var reply DamagedParts
	err := c.Get(ctx, damagedPath, nil, &reply)
	return reply.Parts, err
}

// ChangePart acts on a part of the store. The action "set-aside" takes it out of use and keeps its files, "put-back"
// undoes that, and "delete" deletes a part that has been set aside.
func (c Client) ChangePart(ctx context.Context, part, action string) error {
	return c.Post(ctx, damagedPath+"/"+url.PathEscape(part)+"/"+action, nil, nil)
}
