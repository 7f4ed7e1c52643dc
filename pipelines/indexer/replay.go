package indexer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store/writing"
	"helioscope/platform/httpapi"
)

// Replayed is the outcome of a replay.
type Replayed struct {
	writing.Written
	// Reasons say why records were rejected again.
	Reasons []string `json:"reasons,omitempty"`
}

// serveReplay indexes a reject again, or a mended body in its place. The reject goes once all of it is accepted.
func (ix *Indexer) serveReplay(w http.ResponseWriter, r *http.Request) {
	replayed, err := ix.replay(r.Context(), r.PathValue("id"), http.MaxBytesReader(w, r.Body, event.MaxUnpackedBytes))
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	if tooLarge {
		httpapi.Fail(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the mended message is over %d MiB", event.MaxUnpackedBytes>>20))
		return
	}
	respond(w, replayed, err)
}

func (ix *Indexer) replay(ctx context.Context, id string, mended io.Reader) (replayed Replayed, _ error) {
	reject, err := ix.reader.Reject(ctx, id)
	if err != nil {
		return replayed, err
	}
	body, err := io.ReadAll(mended)
	if err != nil {
		return replayed, err
	}
	if len(body) == 0 {
		body = reject.Body
	}
	collected := ix.requestCollector(ctx, reject.Via, &replayed.Written)
	write := collected.write
	collected.write = func(batch *writing.Batch) error {
		for _, again := range batch.Rejects {
			if !slices.Contains(replayed.Reasons, again.Reason) {
				replayed.Reasons = append(replayed.Reasons, again.Reason)
			}
		}
		// The original stays, so a failed attempt need not be kept beside it.
		replayed.Rejected += len(batch.Rejects)
		batch.Rejects = nil
		return write(batch)
	}
	if err := errors.Join(collected.addMessage(body), collected.flush()); err != nil {
		return replayed, err
	}
	if replayed.Rejected > 0 {
		return replayed, nil
	}
	return replayed, ix.writer.ForgetReject(ctx, id)
}

// Replay indexes a reject again. A mended body takes its place, unless that is empty.
func (c Client) Replay(ctx context.Context, id string, mended []byte) (Replayed, error) {
	var replayed Replayed
	err := c.Post(ctx, "/api/v1/rejected/"+url.PathEscape(id)+"/replay", bytes.NewReader(mended), &replayed)
	return replayed, err
}
