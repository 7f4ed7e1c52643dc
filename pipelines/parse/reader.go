package parse

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/event"
)

// maxStrands bounds memory on a file with ever new prefixes.
const maxStrands = 1000

// Reader turns lines into events.
type Reader struct {
	options   Options
	emit      Emit
	summary   Summary
	identity  identity
	fileField []event.Field
	uptimes   uptimes

	// strands has one entry for each container or unit whose lines are mixed in the file.
	strands map[string]*strand
	current *strand
	// wrapped is how many prefixes the last known line had.
	wrapped int
	// torn says that the line is the file's last, and may be cut short.
	torn bool
	// live is set for a file that is being followed, with the place of the line in it.
	live *live
	next draft
}

// strand is the lines of one writer.
type strand struct {
	host  string
	clock clock
	// layout is that of the last known line, and draft is the event that is open if lines > 0.
	layout       *layout
	draft        draft
	firstLine    string
	firstNumber  int
	lines        int
	text         boundedText
	partial      []byte
	prefixTime   stamp
	uptimeRun    uptimeRun
	draftTime    time.Time
	awaitsItsEnd bool
}

// NewReader returns a reader that has seen no line yet.
func NewReader(options Options, emit Emit) *Reader {
	r := &Reader{options: options, emit: emit, strands: map[string]*strand{}}
	r.fileField = []event.Field{event.TextField("file", strings.ToValidUTF8(options.File, "\ufffd"))}
	r.current = r.strand("", "")
	return r
}

func (r *Reader) strand(label, host string) *strand {
	s := r.strands[label]
	if s == nil && len(r.strands) >= maxStrands {
		return r.strands[""]
	}
	if s == nil {
		s = &strand{host: strings.Clone(host), clock: clock{zone: cmp.Or(r.options.Zone, time.UTC), last: r.options.after}}
		r.strands[strings.Clone(label)] = s
	}
	return s
}

func (r *Reader) add(line string) error {
	r.summary.Lines++
	line, whole := r.unwrap(line)
	s, line := r.current, trimEnd(line)
	if !whole {
		r.summary.Joined++
		return nil
	}
	if s.awaitsItsEnd {
		taken, last := s.layout.takes(line, &s.draft)
		if taken {
			s.join(line)
		}
		if last || !taken {
			if err := r.finish(s); err != nil {
				return err
			}
		}
		if taken {
			return nil
		}
	}
	r.next = draft{}
	l, found := recognise(line, &r.next)
	// A log that was pasted from a web page or a chat has no-break spaces.
	if found == unknown && strings.Contains(line[:min(len(line), 64)], "\u00a0") {
		plain := strings.ReplaceAll(line, "\u00a0", " ")
		l, found = recognise(plain, &r.next)
		if found != unknown {
			line = plain
		}
	}
	switch {
	case found == begins && s.lines > 0 && l.guesses != nil && l.guesses(&r.next):
		s.join(line)
	case found == begins:
		return r.begin(s, l, line)
	case found == detail:
		r.summary.Other++
		r.noteLayout(r.next.layoutName)
		// Two threads that print at once can leave a line of a dated log with only its uptime.
		if r.next.at.kind != uptime || s.clock.last.IsZero() || s.uptimeRun.number > 0 {
			r.timeOf(s, r.next.at)
		}
		if s.lines == 0 {
			s.layout = l
		}
	case r.torn && tornHeader.MatchString(line):
		r.skip(r.summary.Lines, 1)
	case s.lines > 0:
		s.join(line)
	case line == "" || line == "#" || line == "[" || s.layout != nil && s.layout.explains != nil && s.layout.explains(line):
		r.summary.Other++
	case r.live != nil && r.live.keepsUnknown:
		r.next = draft{Event: event.Event{Source: "other", Level: "INFO", Message: line}}
		return r.begin(s, plainLayout, line)
	default:
		r.skip(r.summary.Lines, 1)
	}
	return nil
}

// tornHeader is a line that ends before its level does. Joined to the event above, it would spoil that.
var tornHeader = regexp.MustCompile(`^(?:\d[\d\-: T.,]*(?:\[myid:.*)?[A-Z]*|(?:INFO|WARN|ERROR|DEBUG) +-[\d\-: .]*)$`)

func (r *Reader) skip(first, lines int) {
	r.summary.Skipped += lines
	r.summary.FirstSkipped = min(cmp.Or(r.summary.FirstSkipped, first), first)
}

func (r *Reader) noteLayout(name string) {
	if name != "" && !slices.Contains(r.summary.Layouts, name) {
		r.summary.Layouts = append(r.summary.Layouts, name)
	}
}

func (r *Reader) begin(s *strand, l *layout, line string) error {
	if err := r.finish(s); err != nil {
		return err
	}
	s.layout, s.draft, s.firstLine, s.firstNumber, s.lines = l, r.next, line, r.summary.Lines, 1
	s.draftTime, s.awaitsItsEnd = r.timeOf(s, s.draft.at), l.takes != nil
	if r.live != nil {
		r.live.openSince = r.live.position
	}
	if s.draft.whole || !l.open && l.takes == nil {
		return r.finish(s)
	}
	return nil
}

func (s *strand) join(line string) {
	s.lines++
	if s.lines == 2 {
		s.text = boundedText{head: s.text.head[:0]}
		s.text.add(s.draft.Message)
	}
	s.text.add("\n")
	s.text.add(line)
}

// timeOf gives a line that has no time of its own that of its prefix, or else that of the line before.
func (r *Reader) timeOf(s *strand, at stamp) time.Time {
	if at.kind != local && at.kind != exact && s.prefixTime.kind == exact {
		at = s.prefixTime
	}
	if at.isBeyondEvents() {
		at = stamp{}
	}
	switch {
	case at.kind == uptime:
		s.clock.last = r.anchor(s, at.millis)
	case at.kind != timeless:
		s.clock.resolve(at)
	case s.clock.last.IsZero() || r.live != nil:
		return cmp.Or(r.options.Start, r.options.Modified, time.Unix(0, 0)).UTC().Truncate(time.Millisecond)
	}
	return s.clock.last
}

func (r *Reader) finish(s *strand) error {
	if s.lines == 0 {
		return nil
	}
	d, lines, first := &s.draft, s.lines, s.draft.at
	s.lines, s.awaitsItsEnd = 0, false
	if lines > 1 {
		d.Message, d.Truncated = strings.TrimRight(s.text.String(), "\n"), s.text.cut > 0
	}
	isEvent := s.layout.finish == nil || s.layout.finish(d)
	d.Time = s.draftTime
	if d.at != first {
		d.Time = r.timeOf(s, d.at)
	}
	year := d.Time.Year()
	if !isEvent || year < 1 || year > 9999 {
		r.skip(s.firstNumber, lines)
		return nil
	}
	r.summary.Events++
	r.summary.Joined += lines - 1
	r.noteLayout(d.layoutName)
	if !r.options.WithoutIDs {
		d.ID = r.identity.next(strings.TrimSpace(s.firstLine), d.written[:min(10, len(d.written))]+d.written[min(11, len(d.written)):]+d.Thread)
	}
	d.Seq, d.Origin = int64(s.firstNumber), event.OriginImport
	d.Cluster, d.Host, d.Node = cmp.Or(r.options.Cluster, d.Cluster), cmp.Or(r.options.Host, d.Host, s.host), cmp.Or(r.options.Node, d.Node)
	if d.Extra == nil {
		d.Extra = r.fileField
	} else {
		d.Extra = append(d.Extra, r.fileField...)
	}
	d.Limit()
	return r.emit(&d.Event)
}

// Flush ends the events that are open.
func (r *Reader) Flush() error {
	var open []*strand
	for _, s := range r.strands {
		if s.lines > 0 {
			open = append(open, s)
		}
		if len(s.partial) > 0 {
			r.summary.Joined--
			r.skip(r.summary.Lines, 1)
			s.partial = nil
		}
	}
	slices.SortFunc(open, func(a, b *strand) int { return a.firstNumber - b.firstNumber })
	for _, s := range open {
		if err := r.finish(s); err != nil {
			return err
		}
	}
	return nil
}
