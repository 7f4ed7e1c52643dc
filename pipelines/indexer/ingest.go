package indexer

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/httpapi"
)

// IngestPath takes a JSON array of events, gzipped or not.
const IngestPath = "/api/v1/ingest"

const (
	// maxBodyBytes is the unpacked size of one request: sixteen of the largest messages.
	maxBodyBytes        = 16 * event.MaxUnpackedBytes
	maxBadStreamRecords = 100_000
	ingestTimeout       = 5 * time.Minute
)

var errBodyTooLarge = fmt.Errorf("the body is over %d MiB; send it in parts", maxBodyBytes>>20)

func (ix *Indexer) authorized(next http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ix.config.Token == "" || subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+ix.config.Token)) != 1 {
			httpapi.Fail(w, http.StatusUnauthorized, errors.New(`send "Authorization: Bearer TOKEN", with the ingest_token in the meta node's secrets.json`))
			return
		}
		select {
		case ix.ingesting <- struct{}{}:
			defer func() { <-ix.ingesting }()
			// A client that stalls must not keep its slot.
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(ingestTimeout))
			next(w, r)
		case <-r.Context().Done():
		}
	})
}

// requestCollector returns a collector that writes within a request, and adds up what it wrote.
func (ix *Indexer) requestCollector(ctx context.Context, via string, total *store.Written) *collector {
	tx := ix.begin()
	return &collector{batch: store.Batch{Via: via}, write: func(batch *store.Batch) error {
		batch.Settle = store.MaxDisorder
		batch.Absences = append(batch.Absences, store.RetirementsAmong(batch.Events)...)
		written, err := tx.add(ctx, batch)
		if err != nil {
			return err
		}
		total.Add(written)
		return tx.commit(ctx)
	}}
}

// serveIngest never answers 400, on which Logstash would drop the whole batch. Bad events are set aside, and any
// other failure is a 503, after which the same body can be sent again.
func (ix *Indexer) serveIngest(w http.ResponseWriter, r *http.Request) {
	var total store.Written
	collected := ix.requestCollector(r.Context(), "ingest", &total)
	err := collected.addStream(r.Body, maxBodyBytes)
	if err == nil {
		err = collected.flush()
	}
	if err != nil {
		// A client that is still sending would see a broken connection in place of the answer.
		_, _ = io.CopyN(io.Discard, r.Body, maxBodyBytes)
		w.Header().Set("Retry-After", "1")
		httpapi.Fail(w, http.StatusServiceUnavailable, err)
		return
	}
	httpapi.Reply(w, http.StatusOK, total)
}

// Replayed is the outcome of a replay.
type Replayed struct {
	store.Written
	// Reasons say why records were rejected again.
	Reasons []string `json:"reasons,omitempty"`
}

// serveReplay indexes a reject again, or a mended body in its place. The reject goes once all of it is accepted.
func (ix *Indexer) serveReplay(w http.ResponseWriter, r *http.Request) {
	replayed, err := ix.replay(r.Context(), r.PathValue("id"), http.MaxBytesReader(w, r.Body, event.MaxUnpackedBytes))
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case errors.Is(err, store.ErrNoSuchReject):
		httpapi.Fail(w, http.StatusNotFound, err)
	case tooLarge:
		httpapi.Fail(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the mended message is over %d MiB", event.MaxUnpackedBytes>>20))
	case err != nil:
		httpapi.Fail(w, http.StatusServiceUnavailable, err)
	default:
		httpapi.Reply(w, http.StatusOK, replayed)
	}
}

func (ix *Indexer) replay(ctx context.Context, id string, mended io.Reader) (Replayed, error) {
	var replayed Replayed
	reject, err := ix.store.Reject(ctx, id)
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
	collected.write = func(batch *store.Batch) error {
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
	if err := errors.Join(collected.addMessage(body), collected.flush()); err != nil || replayed.Rejected > 0 {
		return replayed, err
	}
	return replayed, ix.store.ForgetReject(ctx, id)
}
