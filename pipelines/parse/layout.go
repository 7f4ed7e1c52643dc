package parse

import (
	"strings"
	"unicode/utf8"

	"helioscope/pipelines/event"
)

//go:generate go run helioscope/scripts/genlist layout layouts

// layout is one way of writing events. Only rank and begin are required.
type layout struct {
	// rank is the order in which layouts are asked about a line.
	rank int
	// begin fills in what a line says, if the line is this layout's.
	begin func(line string, d *draft) verdict
	// takes is for events whose end can be seen. It is asked about each later line before any layout is.
	takes func(line string, d *draft) (taken, last bool)
	// open says that an event goes on with any line that no layout knows.
	open bool
	// guesses is true of a first line that could as well go on with an open event, and then does.
	guesses func(d *draft) bool
	// explains knows the lines that stand between events and mean nothing by themselves.
	explains func(line string) bool
	// finish reads the whole of an event, which is in its message. It is false if that is no event after all.
	finish func(d *draft) bool
}

type verdict int

const (
	unknown verdict = iota
	// begins is the first line of an event, and detail a line of the layout that is part of none.
	begins
	detail
)

// draft is an event that is being read.
type draft struct {
	event.Event
	// layoutName is for the summary.
	layoutName string
	at         stamp
	// written is the time as it stands in the line.
	written string
	// depth is a layout's own count, from line to line.
	depth int
	// whole says that the first line is all of it.
	whole bool
}

// recognise finds a line's layout.
func recognise(line string, d *draft) (*layout, verdict) {
	if line == "" {
		return nil, unknown
	}
	for _, l := range layouts {
		found := l.begin(line, d)
		if found != unknown {
			return l, found
		}
	}
	return nil, unknown
}

// skip is strings.TrimLeft for punctuation, and quicker where there are only one or two bytes to skip.
func skip(text, set string) string {
	for text != "" && !isDigit(text[0]) && !isLetter(text[0]) {
		r, size := utf8.DecodeRuneInString(text)
		if !strings.ContainsRune(set, r) {
			break
		}
		text = text[size:]
	}
	return text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
