package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/store"
	"helioscope/platform/delay"
	"helioscope/platform/httpapi"
	"helioscope/platform/timerange"
)

// Follower takes what a tail brings.
type Follower struct {
	Event func(*event.Event) error
	// Trouble is told why nothing can be read just now, and "" when that is over.
	Trouble func(reason string)
}

// Tail passes on the newest events of a span and then each that arrives, once, until the context ends. It goes on
// across a restart of the console or of the store.
func (c Client) Tail(ctx context.Context, text string, span timerange.Range, backlog int, follower Follower) error {
	params := spanParams(span)
	params.Set("q", text)
	params.Set("limit", strconv.Itoa(backlog))
	var passed store.RecentIDs
	var refused error
	trouble := ""
	report := func(reason string) {
		if (reason == "") != (trouble == "") {
			follower.Trouble(reason)
		}
		trouble = reason
	}
	for {
		err := c.Stream(ctx, tailPath, params, func(raw json.RawMessage) error {
			var line tailLine
			if err := json.Unmarshal(raw, &line); err != nil {
				return err
			}
			report(line.Error)
			if !line.Resume.IsZero() {
				params.Set("resume", line.Resume.Format(time.RFC3339))
			}
			if len(line.Events) == 0 {
				return nil
			}
			for _, e := range passed.Sift(line.Events, time.Now()) {
				if refused = follower.Event(&e); refused != nil {
					break
				}
			}
			return refused
		})
		answer, answered := errors.AsType[*httpapi.Error](err)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case refused != nil, !params.Has("resume"), answered && answer.Status == http.StatusBadRequest:
			return err
		}
		report(err.Error())
		delay.For(ctx, tailInterval)
	}
}
