package parse

import (
	"context"
	"slices"

	"helioscope/pipelines/event"
)

// The limits of a merge, which bound its memory.
const (
	maxSetsAtOnce = 64
	chunkEvents   = 256
	chunkBytes    = 128 << 10
)

// Outcome is how the reading of one file ended.
type Outcome struct {
	File
	Summary
	Err error
}

// Merge passes the events of all sets to emit in order of time, so that the lines of one request come close together.
// The files are read on other goroutines. emit and done are called on this one.
func Merge(ctx context.Context, sets []Set, options Options, progress Progress, emit func(*event.Event), done func(Outcome)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for group := range slices.Chunk(sets, maxSetsAtOnce) {
		var feeds []*feed
		for _, set := range group {
			f := &feed{full: make(chan *chunk, 2), empty: make(chan *chunk, 4), done: done}
			feeds = append(feeds, f)
			go f.fill(ctx, set, options, progress)
		}
		feeds = slices.DeleteFunc(feeds, func(f *feed) bool { return !f.advance(ctx) })
		for len(feeds) > 0 {
			earliest := 0
			for i := 1; i < len(feeds); i++ {
				if feeds[i].rest[0].Time.Before(feeds[earliest].rest[0].Time) {
					earliest = i
				}
			}
			f := feeds[earliest]
			emit(&f.rest[0])
			f.rest = f.rest[1:]
			if len(f.rest) == 0 && !f.advance(ctx) {
				feeds = slices.Delete(feeds, earliest, earliest+1)
			}
		}
	}
	return ctx.Err()
}

type chunk struct {
	events []event.Event
	bytes  int
	// outcome is set in a file's last chunk.
	outcome *Outcome
}

// feed carries one set's events from the goroutine that reads them to the merge, in chunks. Used chunks go back through empty.
type feed struct {
	full, empty chan *chunk
	done        func(Outcome)
	// held is the chunk that is being merged, and rest its events that are left.
	held *chunk
	rest []event.Event
}

func (f *feed) fill(ctx context.Context, set Set, options Options, progress Progress) {
	defer close(f.full)
	c := new(chunk)
	send := func() error {
		select {
		case f.full <- c:
		case <-ctx.Done():
			return ctx.Err()
		}
		select {
		case c = <-f.empty:
			*c = chunk{events: c.events[:0]}
		default:
			c = new(chunk)
		}
		return nil
	}
	_ = set.Each(options, progress, func(file File, read Source) error {
		summary, err := read(func(e *event.Event) error {
			c.events = append(c.events, *e)
			c.bytes += len(e.Message) + len(e.Stack)
			if len(c.events) < chunkEvents && c.bytes < chunkBytes {
				return nil
			}
			return send()
		})
		c.outcome = &Outcome{file, summary, err}
		return send()
	})
}

// advance waits for more events, and returns false when there are none.
func (f *feed) advance(ctx context.Context) bool {
	for len(f.rest) == 0 {
		if f.held != nil {
			if f.held.outcome != nil {
				f.done(*f.held.outcome)
			}
			select {
			case f.empty <- f.held:
			default:
			}
		}
		select {
		case f.held = <-f.full:
		case <-ctx.Done():
			return false
		}
		if f.held == nil {
			return false
		}
		f.rest = f.held.events
	}
	return true
}
