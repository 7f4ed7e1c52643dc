package indexer

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/store"
	"helioscope/pipelines/store/writing"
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
	}
	respond(w, total, err)
}
