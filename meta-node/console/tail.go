package console

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/delay"
	"helioscope/platform/timerange"
)

const (
	tailPath     = "/api/v1/logs/tail"
	tailInterval = time.Second
	mostTails    = 32
	// unseenFor is how long an event that has arrived usually stays out of searches.
	unseenFor = 3 * time.Second
)

// tailLine is one line of a tail.
type tailLine struct {
	Events []event.Event `json:"events,omitempty"`
	// Skipped counts those that "most" has left out.
	Skipped int64 `json:"skipped,omitempty"`
	// SkippedSpan holds their own times.
	SkippedSpan timerange.Range `json:"skipped_span,omitzero"`
	// Resume is where a new tail would have to start.
	Resume time.Time `json:"resume,omitzero"`
	// Overlap is how many of the events so far, sent or skipped, that tail would send or skip again.
	Overlap *int64 `json:"overlap,omitempty"`
	// Error says why the store cannot be read just now. The tail goes on trying.
	Error string `json:"error,omitempty"`
}

func (s *server) tail(w http.ResponseWriter, r *http.Request) {
	select {
	case s.tails <- struct{}{}:
		defer func() { <-s.tails }()
	default:
		fail(w, fmt.Errorf("%d tails are open already; close one", mostTails))
		return
	}
	most, err := readNumber(r, "most", 0, 1, math.MaxInt32)
	if err != nil {
		fail(w, err)
		return
	}
	tail, backlog, err := s.startTail(r)
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("Cache-Control", "no-store")
	// Or else nginx would hold the lines back.
	w.Header().Set("X-Accel-Buffering", "no")
	controller := http.NewResponseController(w)
	send := func(line tailLine) error { return errors.Join(json.NewEncoder(w).Encode(line), controller.Flush()) }

	for line := (tailLine{Events: backlog, Resume: tail.From}); send(line) == nil; {
		if !delay.For(r.Context(), tailInterval) {
			return
		}
		skipped, err := tail.Poll(r.Context(), int64(most), func(events []event.Event) error { return send(tailLine{Events: events}) })
		line = tailLine{Skipped: skipped.Count, SkippedSpan: skipped.Span, Resume: tail.From}
		if err != nil {
			line.Error = err.Error()
		} else {
			line.Overlap = new(tail.Overlap())
		}
	}
}

func (s *server) startTail(r *http.Request) (*store.Tail, []event.Event, error) {
	search, err := readScope(r)
	if err != nil {
		return nil, nil, err
	}
	if r.FormValue("resume") != "" {
		from, err := time.Parse(time.RFC3339, r.FormValue("resume"))
		if err != nil {
			return nil, nil, badRequest{errors.New(`resume is the "resume" of an earlier tail's last line`)}
		}
		return s.store.Tail(search.Query, from), nil, nil
	}
	tail := s.store.Tail(search.Query, time.Now().UTC().Add(-unseenFor))
	limit, err := readNumber(r, "limit", 100, 0, store.MaxPageSize)
	if err != nil || limit == 0 {
		return tail, nil, err
	}
	backlog, err := tail.Backlog(r.Context(), search.Span, limit)
	return tail, backlog, err
}
