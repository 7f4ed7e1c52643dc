package store

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
)

// Reason is why numbered events are not in the logs.
type Reason string

// The reasons.
const (
	Shed     Reason = "shed"
	Filtered Reason = "filtered"
	Rejected Reason = "rejected"
	Expired  Reason = "expired"
)

const (
	heartbeatRecord = "heartbeat"
	isHeartbeat     = "+record:" + heartbeatRecord
)

// Producer says whose stream it is.
type Producer struct {
	Cluster string `json:"cluster"`
	Host    string `json:"host"`
	Node    string `json:"node"`
}

// Absence accounts for some events of one stream.
type Absence struct {
	Reason Reason
	Stream string
	Producer
	// Time is about when the events were logged.
	Time time.Time
	// Ranges can be in any order.
	Ranges []event.Range
}

// AddAbsence accounts for one more event. An event without a stream and a number is outside the ledger.
func AddAbsence(absences []Absence, reason Reason, e *event.Event) []Absence {
	if e.Stream == "" || e.Seq == 0 || e.Origin == event.OriginImport {
		return absences
	}
	one := event.Range{First: e.Seq, Last: e.Seq}
	last := len(absences) - 1
	if last >= 0 && absences[last].Reason == reason && absences[last].Stream == e.Stream {
		absences[last].Ranges = append(absences[last].Ranges, one)
		return absences
	}
	cut := func(text string) string { return event.Cut(text, event.MaxValueBytes) }
	producer := Producer{cut(e.Cluster), cut(e.Host), cut(e.Node)}
	return append(absences, Absence{Reason: reason, Stream: e.Stream, Producer: producer, Time: e.Time, Ranges: []event.Range{one}})
}

// ledgerEntry is a document of the ledger's collection.
type ledgerEntry struct {
	ID     string `json:"id"`
	Record string `json:"record"`
	Stream string `json:"stream"`
	Producer
	Time     time.Time    `json:"event_timestamp"`
	Received time.Time    `json:"received"`
	FirstSeq int64        `json:"first_seq,omitempty"`
	LastSeq  int64        `json:"last_seq"`
	Ranges   event.Ranges `json:"ranges,omitempty"`

	SentSeq int64     `json:"sent_seq"`
	State   string    `json:"state,omitempty"`
	Settled time.Time `json:"settled,omitzero"`
}

func (s *Store) writeLedger(ctx context.Context, absences []Absence, heartbeats []event.Heartbeat, settle time.Duration) error {
	now := s.Now().UTC().Truncate(time.Millisecond)
	for _, beat := range heartbeats {
		absences = append(absences, Absence{Shed, beat.Stream, Producer{beat.Cluster, beat.Host, beat.Node}, beat.Time, beat.Shed})
	}
	var entries []ledgerEntry
	for _, absence := range absences {
		ranges := event.NewRanges(absence.Ranges...)
		if len(ranges) == 0 {
			continue
		}
		if absence.Time.IsZero() {
			absence.Time = now
		}
		entries = append(entries, ledgerEntry{
			ID:     fmt.Sprintf("%s/%s/%s", absence.Stream, absence.Reason, digest([]byte(ranges.String()))),
			Record: string(absence.Reason), Stream: absence.Stream, Producer: absence.Producer, Time: absence.Time, Received: now,
			FirstSeq: ranges[0].First, LastSeq: ranges[len(ranges)-1].Last, Ranges: ranges,
		})
	}
	for _, beat := range heartbeats {
		entries = append(entries, ledgerEntry{
			// The heartbeats of one minute overwrite each other, which keeps the ledger small.
			ID:     fmt.Sprintf("%s/%s/%d", beat.Stream, beat.State, beat.Time.Unix()/60),
			Record: heartbeatRecord, Stream: beat.Stream, Producer: Producer{beat.Cluster, beat.Host, beat.Node}, Time: beat.Time, Received: now,
			LastSeq: beat.LastSeq, SentSeq: beat.SentSeq, State: beat.State, Settled: now.Add(settle),
		})
	}
	if entries == nil {
		return nil
	}
	if err := put(ctx, s, ledgerCollection, entries); err != nil {
		return fmt.Errorf("write to the ledger: %w", err)
	}
	return nil
}

// Absences are numbers of one stream that are not in the logs, by reason.
type Absences map[Reason]event.Ranges

// All is the numbers of every reason.
func (a Absences) All() event.Ranges {
	return event.NewRanges(slices.Concat(slices.Collect(maps.Values(a))...)...)
}

// Absences returns the events within a range of a stream that the ledger accounts for, by reason.
func (s *Store) Absences(ctx context.Context, stream string, within event.Range) (Absences, error) {
	const pageSize = 10000
	ranges := map[Reason][]event.Range{}
	for start := 0; ; start += pageSize {
		page, err := selectFrom[ledgerEntry](ctx, s, ledgerCollection, url.Values{
			"q":  {fmt.Sprintf("+stream:%s +first_seq:[* TO %d] +last_seq:[%d TO *]", query.Quote(stream), within.Last, within.First)},
			"fl": {"record,ranges"}, "sort": {"first_seq asc, last_seq asc"}, "start": {strconv.Itoa(start)}, "rows": {strconv.Itoa(pageSize)},
		})
		if err != nil {
			return nil, err
		}
		for _, entry := range page.Docs {
			ranges[Reason(entry.Record)] = append(ranges[Reason(entry.Record)], entry.Ranges.Within(within)...)
		}
		if len(page.Docs) < pageSize {
			break
		}
	}
	absences := Absences{}
	for reason, all := range ranges {
		absences[reason] = event.NewRanges(all...)
	}
	return absences, nil
}
