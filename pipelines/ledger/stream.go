package ledger

import (
	"context"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/timerange"
)

// margin widens the span in which a stream's events are looked for first.
const margin = 5 * time.Minute

// history is a run, with what the rest of the ledger says about it.
type history struct {
	store.Stream
	retired bool
	// previousEnd is the time up to which the node's run before this one has shipped, or zero.
	previousEnd time.Time
}

func verifyStream(ctx context.Context, s *store.Store, span timerange.Range, run history) (Stream, error) {
	numbers, err := numbersIn(ctx, s, span, run.Stream)
	stream := Stream{ID: run.ID, FirstSeq: numbers.First, LastSeq: numbers.Last, Range: run.Stored, Gaps: []Gap{}}
	if err != nil || numbers.Count() == 0 {
		return stream, err
	}
	settled, err := settledSeq(ctx, s, run.Stream)
	if err != nil {
		return stream, err
	}
	census, err := s.SeqIndex(ctx, run.ID, widen(span))
	if err != nil {
		return stream, err
	}
	found, err := count(ctx, s, census, run, numbers, settled)
	if err != nil {
		return stream, err
	}
	if len(found.missing) > 0 {
		// Before calling anything missing, look everywhere, and at what has been written and is not yet searchable.
		census, err = s.SeqIndex(ctx, run.ID, timerange.Range{})
		if err != nil {
			return stream, err
		}
		if err := census.Refresh(ctx); err != nil {
			return stream, err
		}
		found, err = count(ctx, s, census, run, numbers, settled)
		if err != nil {
			return stream, err
		}
	}
	gaps, err := found.fill(ctx, s, census, run)
	if err != nil {
		return stream, err
	}
	stream.Counts, stream.GapCount = found.Counts, len(gaps)
	stream.Gaps, err = dateGaps(ctx, census, gaps[:min(len(gaps), MaxGaps)])
	return stream, err
}

// settledSeq is the number up to which nothing more is on its way. With no heartbeats, a later event is the only
// sign that an earlier one is due.
func settledSeq(ctx context.Context, s *store.Store, run store.Stream) (int64, error) {
	switch {
	case !run.Heard.IsZero():
		return run.SettledSeq, nil
	case s.Disorder() == 0:
		return run.InSpan.Last, nil
	}
	census, err := s.SeqIndex(ctx, run.ID, timerange.Range{Until: s.Now().Add(-s.Disorder())})
	if err != nil {
		return 0, err
	}
	found, err := census.Extent(ctx, run.InSpan)
	return found.Last, err
}

func widen(span timerange.Range) timerange.Range {
	if !span.Since.IsZero() {
		span.Since = span.Since.Add(-margin)
	}
	if !span.Until.IsZero() {
		span.Until = span.Until.Add(margin)
	}
	return span
}

// numbersIn returns the numbers that a run may have given out in a span: those between the nearest heartbeats or
// stored events on either side of it. So a gap that reaches into the span is reported whole.
func numbersIn(ctx context.Context, s *store.Store, span timerange.Range, run store.Stream) (event.Range, error) {
	numbers := event.Range{First: run.Before + 1, Last: max(run.LastSeq, run.InSpan.Last)}
	if run.After > 0 {
		numbers.Last = max(run.After, run.InSpan.Last)
	}
	earlier, later := numbers, numbers
	if run.InSpan.Last > 0 {
		numbers.First = min(numbers.First, run.InSpan.First)
		earlier, later = event.Range{First: numbers.First, Last: run.InSpan.First - 1}, event.Range{First: run.InSpan.Last + 1, Last: numbers.Last}
	}
	if !span.Since.IsZero() {
		found, err := extent(ctx, s, run.ID, earlier, timerange.Range{Until: span.Since.Add(-time.Millisecond)}, widen(span).Since, time.Time{})
		if err != nil {
			return numbers, err
		}
		numbers.First = max(numbers.First, found.Last+1)
	}
	if !span.Until.IsZero() {
		found, err := extent(ctx, s, run.ID, later, timerange.Range{Since: span.Until.Add(time.Millisecond)}, time.Time{}, widen(span).Until)
		if err != nil {
			return numbers, err
		}
		if found.First > 0 {
			numbers.Last = found.First - 1
		}
	}
	return numbers, nil
}

// extent looks for a stream's events on one side of a span: close to it first, which usually spares the other days.
func extent(ctx context.Context, s *store.Store, stream string, numbers event.Range, side timerange.Range, nearSince, nearUntil time.Time) (event.Range, error) {
	near := side
	if near.Since.IsZero() {
		near.Since = nearSince
	} else {
		near.Until = nearUntil
	}
	for _, span := range []timerange.Range{near, side} {
		if numbers.Count() == 0 {
			break
		}
		census, err := s.SeqIndex(ctx, stream, span)
		if err != nil {
			return event.Range{}, err
		}
		found, err := census.Extent(ctx, numbers)
		if err != nil || found.Last > 0 {
			return found, err
		}
	}
	return event.Range{}, nil
}

// account is what became of a range of one stream's numbers, before imports are looked at.
type account struct {
	Counts
	// absent has the numbers that are not in the logs, for any reason. The others are parts of it.
	absent, missing, shed, dropped event.Ranges
}

func count(ctx context.Context, s *store.Store, census store.SeqIndex, run history, numbers event.Range, settled int64) (account, error) {
	absences, err := s.Absences(ctx, run.ID, numbers)
	if err != nil {
		return account{}, err
	}
	// The part that is still arriving is looked at apart, so that its holes do not send the search through the rest.
	var all store.Presence
	for _, part := range []event.Range{{First: numbers.First, Last: min(settled, numbers.Last)}, {First: max(settled+1, numbers.First), Last: numbers.Last}} {
		found, err := census.Find(ctx, part, absences.All())
		if err != nil {
			return account{}, err
		}
		all = store.Presence{Present: all.Present.Union(found.Present), Duplicates: all.Duplicates + found.Duplicates}
	}
	if run.retired {
		// Nobody is left to send what was pending.
		absences[store.Shed] = absences[store.Shed].Union(event.NewRanges(event.Range{First: settled + 1, Last: numbers.Last}))
	}
	found := account{absent: event.NewRanges(numbers).Minus(all.Present)}
	found.Counts, found.missing = balance(numbers, all, absences, settled)
	found.dropped = absences[store.Rejected].Union(absences[store.Filtered]).Minus(all.Present)
	found.shed = absences[store.Shed].Within(numbers).Minus(all.Present).Minus(found.dropped).Minus(absences[store.Expired])
	return found, nil
}

// balance gives each number one fate. Being indexed comes first: an event can be shed after it was sent and before
// that was confirmed, or be rejected and later replayed.
func balance(numbers event.Range, found store.Presence, absences store.Absences, settled int64) (counts Counts, missing event.Ranges) {
	counts.Produced, counts.Duplicates = numbers.Count(), found.Duplicates
	left := event.NewRanges(numbers)
	for _, fate := range []struct {
		count   *int64
		numbers event.Ranges
	}{
		{&counts.Indexed, found.Present},
		{&counts.Expired, absences[store.Expired]},
		{&counts.Rejected, absences[store.Rejected]},
		{&counts.Filtered, absences[store.Filtered]},
		{&counts.Shed, absences[store.Shed]},
		{&counts.Pending, event.NewRanges(event.Range{First: settled + 1, Last: numbers.Last})},
	} {
		rest := left.Minus(fate.numbers)
		*fate.count, left = left.Count()-rest.Count(), rest
	}
	counts.Missing = left.Count()
	return counts, left
}

func dateGaps(ctx context.Context, census store.SeqIndex, gaps []Gap) ([]Gap, error) {
	if len(gaps) == 0 {
		return []Gap{}, nil
	}
	var neighbours []int64
	for _, gap := range gaps {
		neighbours = append(neighbours, gap.FirstSeq-1, gap.LastSeq+1)
	}
	times, err := census.Times(ctx, neighbours)
	for i, gap := range gaps {
		gaps[i].After, gaps[i].Before = times[gap.FirstSeq-1], times[gap.LastSeq+1]
	}
	return gaps, err
}
