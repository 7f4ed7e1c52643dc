package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
	"helioscope/platform/timerange"
)

// ErrNoSuchEvent is the error for an id that no event of that time has.
var ErrNoSuchEvent = errors.New("the store has no such event; it may be past its retention")

// Surroundings is an event between the lines that its node logged before and after it. Both lists are oldest first.
type Surroundings struct {
	Before []event.Event `json:"before"`
	Event  event.Event   `json:"event"`
	After  []event.Event `json:"after"`
}

// Around returns up to count lines on either side of an event, from within a day of it.
func (s *Store) Around(ctx context.Context, id string, at time.Time, count int) (around Surroundings, err error) {
	page, err := s.Search(ctx, Search{Span: timerange.Range{Since: at, Until: at}, Limit: 1, only: " +id:" + query.Quote(id)})
	if err != nil {
		return around, err
	}
	if len(page.Events) == 0 {
		return around, ErrNoSuchEvent
	}
	around.Event = page.Events[0]
	others := sameWriter(&around.Event) + " -id:" + query.Quote(id)
	laterInInstant := fmt.Sprintf("(+%s +seq:{%d TO *])", atInstant(at), around.Event.Seq)

	earlier := fmt.Sprintf("%s +event_timestamp:[* TO %s] -%s", others, timerange.Format(at), laterInInstant)
	page, err = s.Search(ctx, Search{Span: timerange.Range{Since: at.Add(-day), Until: at}, Limit: count, only: earlier})
	if err != nil {
		return around, err
	}
	around.Before = page.Events
	slices.Reverse(around.Before)

	collections, err := s.Collections(ctx, Logs, timerange.Range{Since: at, Until: at.Add(day)})
	if err != nil {
		return around, err
	}
	around.After, err = s.events(ctx, collections, url.Values{
		"q": {fmt.Sprintf("+(%s %s) %s", laterInInstant, timeFilter(timerange.Range{Since: at.Add(time.Millisecond), Until: at.Add(day)}), others)}, "sort": {inOrder}, "rows": {strconv.Itoa(count)},
	})
	return around, err
}

// sameWriter matches the events of an event's node or, where it names none, of its file or its host.
func sameWriter(e *event.Event) (clauses string) {
	clauses = hasLabel("cluster", e.Cluster) + hasLabel("node", e.Node)
	if e.Node != "" {
		return clauses
	}
	for _, field := range e.Extra {
		if field.Name == "file" {
			clauses += hasLabel("extra_pairs", query.Pair(field.Name, event.PlainText(field.JSON)))
		}
	}
	return clauses + hasLabel("host", e.Host)
}
