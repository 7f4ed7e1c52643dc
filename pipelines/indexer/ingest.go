package indexer

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store"
	"helioscope/pipelines/store/writing"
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

var errUnauthorized = errors.New(`send "Authorization: Bearer TOKEN", with the ingest_token in the meta node's secrets.json`)

// authorized lets through the requests that have the token, a few at a time.
func (ix *Indexer) authorized(next http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, wanted := r.Header.Get("Authorization"), "Bearer "+ix.config.Token
		if ix.config.Token == "" || subtle.ConstantTimeCompare([]byte(given), []byte(wanted)) != 1 {
			httpapi.Fail(w, http.StatusUnauthorized, errUnauthorized)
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
func (ix *Indexer) requestCollector(ctx context.Context, via string, total *writing.Written) *collector {
	tx := ix.begin()
	return &collector{batch: writing.Batch{Via: via}, write: func(batch *writing.Batch) error {
		batch.Settle = store.MaxDisorder
		batch.Absences = append(batch.Absences, ledger.RetirementsAmong(batch.Events)...)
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
	var total writing.Written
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
