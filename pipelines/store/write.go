package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-faster/jx"

	"helioscope/pipelines/event"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// Batch is what one or more messages held.
type Batch struct {
	// Via names the way that the batch came, for the record of what is rejected.
	Via        string
	Events     []event.Event
	Samples    []event.Sample
	Rejects    []Reject
	Heartbeats []event.Heartbeat
	// Absences are numbered events that will not be in the logs.
	Absences []Absence
	// Settle is how long after this batch earlier messages may still arrive. It is 0 if they are known to be in.
	Settle time.Duration
}

// Written counts what a batch came to.
type Written struct {
	// Accepted counts events and samples. Known counts the imported events among them that were there before.
	Accepted int `json:"accepted"`
	Known    int `json:"known"`
	Rejected int `json:"rejected"`
}

// Add adds another batch's counts.
func (w *Written) Add(other Written) {
	w.Accepted += other.Accepted
	w.Known += other.Known
	w.Rejected += other.Rejected
}

// entry is an event or a sample on its way to a partition.
type entry struct {
	event  *event.Event
	sample *event.Sample
}

func (e entry) id() string {
	if e.event != nil {
		return e.event.ID
	}
	return sampleID(e.sample)
}

// Write returns nil only when everything in the batch is in a commit on the store's disk, as a document or as a reject,
// and can be searched. After an error the same batch can be written again. The batch is not changed.
func (s *Store) Write(ctx context.Context, batch *Batch) (Written, error) {
	tx := s.Begin()
	written, err := tx.Add(ctx, batch)
	if err != nil {
		return Written{}, err
	}
	if err := tx.Commit(ctx); err != nil {
		return Written{}, err
	}
	return written, nil
}

// Add sends a batch to the store, where it is safe only after Commit. After an error the same batch can be added again.
// The batch is neither changed nor kept.
func (tx *Transaction) Add(ctx context.Context, batch *Batch) (Written, error) {
	l, err := tx.store.writableLayout(ctx)
	if err != nil {
		return Written{}, err
	}
	return tx.add(ctx, l, batch)
}

func (tx *Transaction) add(ctx context.Context, l layout, batch *Batch) (Written, error) {
	w := batchWriter{Store: tx.store, tx: tx, via: batch.Via, rejects: slices.Clip(batch.Rejects), absences: slices.Clip(batch.Absences)}
	routed := w.routeBatch(l, batch)
	for _, partition := range slices.SortedFunc(maps.Keys(routed), oldestFirst) {
		if err := w.writePartition(ctx, l, l.inUse(partition), routed[partition]); err != nil {
			return Written{}, fmt.Errorf("write to %s: %w", l.inUse(partition).Name(), err)
		}
	}
	if err := w.keepRejects(ctx, w.rejects); err != nil {
		return Written{}, err
	}
	w.written.Rejected = len(w.rejects)
	tx.absences = append(tx.absences, w.absences...)
	tx.heartbeats = append(tx.heartbeats, batch.Heartbeats...)
	tx.settle = max(tx.settle, batch.Settle)
	return w.written, nil
}

func (s *Store) routeBatch(l layout, batch *Batch) map[Partition][]entry {
	now := s.Now()
	routed := map[Partition][]entry{}
	for i := range batch.Events {
		e := &batch.Events[i]
		partition := Partition{Family: Logs, Day: dayOf(now), Import: true}
		if e.Origin != event.OriginImport {
			partition = l.route(Logs, e.Time, now, s.config.RetentionDays)
		}
		routed[partition] = append(routed[partition], entry{event: e})
	}
	for i := range batch.Samples {
		partition := l.route(Metrics, batch.Samples[i].Time, now, s.config.RetentionDays)
		routed[partition] = append(routed[partition], entry{sample: &batch.Samples[i]})
	}
	return routed
}

type batchWriter struct {
	*Store
	tx       *Transaction
	via      string
	written  Written
	rejects  []Reject
	absences []Absence
}

func (w *batchWriter) writePartition(ctx context.Context, l layout, partition Partition, entries []entry) error {
	if err := w.ensurePartition(ctx, partition); err != nil {
		return err
	}
	if partition.Import {
		return w.writeImport(ctx, l, partition, entries)
	}
	if err := w.post(ctx, partition, entries); err != nil {
		return err
	}
	return w.clearOverflow(ctx, l, partition, entries)
}

var bodies = sync.Pool{New: func() any { return new(jx.Writer) }}

// post sends entries to Solr. Solr stops at a bad document with a 400, so the entries are then halved until it is
// alone. Solr's tolerant processor is no help: it also reports a full disk or a lost leader as a bad document.
func (w *batchWriter) post(ctx context.Context, partition Partition, entries []entry) error {
	body := bodies.Get().(*jx.Writer)
	w.encode(body, partition, entries)
	err := w.solr.Do(ctx, solrapi.Request{Path: partition.Name() + "/update", Body: body.Buf}, nil)
	if err == nil {
		// After an error the transport may still be reading the buffer.
		bodies.Put(body)
		w.written.Accepted += len(entries)
		w.tx.added[partition.Name()] = append(w.tx.added[partition.Name()], idsOf(entries)...)
		return nil
	}
	if solrapi.StatusOf(err) != http.StatusBadRequest {
		return unavailable(err)
	}
	if len(entries) == 1 {
		// If an empty update fails too, the fault is not the document's.
		if err := w.solr.Update(ctx, partition.Name(), nil, []any{}); err != nil {
			return unavailable(err)
		}
		w.reject(entries[0], err)
		return nil
	}
	if err := w.post(ctx, partition, entries[:len(entries)/2]); err != nil {
		return err
	}
	return w.post(ctx, partition, entries[len(entries)/2:])
}

func (w *batchWriter) encode(body *jx.Writer, partition Partition, entries []entry) {
	end := "}"
	if partition.IsOverflow() || partition.Family == Logs {
		end = `,"received":"` + timerange.Format(w.Now().Truncate(time.Second)) + `"}`
	}
	body.Reset()
	body.ArrStart()
	for i, entry := range entries {
		if i > 0 {
			body.Comma()
		}
		if entry.event != nil {
			writeEvent(body, entry.event)
		} else {
			writeSample(body, entry.sample)
		}
		body.RawStr(end)
	}
	body.ArrEnd()
}

func (w *batchWriter) reject(bad entry, cause error) {
	var body []byte
	if bad.event != nil {
		body, _ = json.Marshal(bad.event)
		w.absences = AddAbsence(slices.Clone(w.absences), Rejected, bad.event)
	} else {
		body = bad.sample.CollectdJSON()
	}
	w.rejects = append(w.rejects, NewReject(w.via, cause.Error(), body))
}

func idsOf(entries []entry) []string {
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.id()
	}
	return ids
}
