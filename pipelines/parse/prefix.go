package parse

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
)

// wrapping is a line with what a container engine, the journal or grep has put before it taken off.
type wrapping struct {
	rest string
	// label tells one writer from the others in the file.
	label, host string
	at          stamp
	// partial says that the line goes on in the next.
	partial bool
}

// prefixes name their parts: host and unit, time, and partial.
var prefixes = []*regexp.Regexp{
	// Compose
	regexp.MustCompile(`^(?P<host>[\w.@-]+) +\|(?: |$)`),
	// kubectl logs --prefix
	regexp.MustCompile(`^\[pod/(?P<host>[^/ ]+)/(?P<unit>[^\] ]+)\](?: |$)`),
	// The journal and syslog
	regexp.MustCompile(`^(?:(?P<time>\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]{4,5}))|(?:\w{3} )?\w{3} [ \d]\d [\d:.]{8,}) (?P<host>[\w.-]+) (?P<unit>[\w./@-]+(?:\[\d+\])?):(?: |$)`),
	// --timestamps, and a Kubernetes node's own files
	regexp.MustCompile(`^(?P<time>\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]{5}))(?: (?P<unit>stdout|stderr) (?:F|(?P<partial>P)))?(?: |$)`),
	// grep over several files
	regexp.MustCompile(`^(?P<unit>[\w./-]+\.(?:log|out)[\w.]*?)(?::\d+:|:|-\d+-|-)`),
	// A quotation in a mail or a ticket
	regexp.MustCompile(`^>+ ?`),
}

func (w wrapping) peel() (wrapping, bool) {
	if strings.HasPrefix(w.rest, `{"log":`) {
		return w.peelDockerJSON()
	}
	for _, prefix := range prefixes {
		match := prefix.FindStringSubmatch(w.rest[:min(len(w.rest), 300)])
		if match == nil {
			continue
		}
		part := func(name string) string {
			i := prefix.SubexpIndex(name)
			if i > 0 {
				return match[i]
			}
			return ""
		}
		at, _ := readStamp(part("time"))
		return wrapping{w.rest[len(match[0]):], w.label + part("host") + part("unit"), cmp.Or(w.host, part("host")), cmp.Or(at, w.at), part("partial") != ""}, true
	}
	return w, false
}

// peelDockerJSON reads a line of Docker's json-file driver.
func (w wrapping) peelDockerJSON() (wrapping, bool) {
	var line struct{ Log, Stream, Time string }
	if json.Unmarshal([]byte(w.rest), &line) != nil {
		return w, false
	}
	text, whole := strings.CutSuffix(line.Log, "\n")
	w.rest, w.label, w.partial = text, w.label+line.Stream, !whole
	if whole {
		w.rest = cleanLine([]byte(text))
	}
	w.at, _ = readStamp(line.Time)
	return w, true
}

// unwrap takes the prefixes off a line, and makes its writer the current one. Text is a prefix only if a known layout
// follows it, or followed as many in the last known line: a message can have a line like "a | b".
func (r *Reader) unwrap(line string) (rest string, whole bool) {
	if r.live != nil || r.wrapped == 0 && r.summary.Layouts != nil && !r.couldBeWrapped(line) {
		return line, true
	}
	const mostPrefixes = 3
	layers := append(make([]wrapping, 0, 1+mostPrefixes), wrapping{rest: line})
	for len(layers) <= mostPrefixes {
		inner, found := layers[len(layers)-1].peel()
		if !found {
			break
		}
		layers = append(layers, inner)
	}
	depth := min(r.wrapped, len(layers)-1)
	for i := len(layers) - 1; i > depth; i-- {
		_, found := recognise(trimEnd(layers[i].rest), &draft{})
		if found != unknown || layers[i].partial {
			depth, r.wrapped = i, i
		}
	}
	w := layers[depth]
	if depth > 0 {
		r.current = r.strand(w.label, w.host)
	} else if _, found := recognise(line, &draft{}); found != unknown {
		r.current, r.wrapped = r.strands[""], 0
	}
	s := r.current
	s.prefixTime = w.at
	if w.partial && len(s.partial) < maxLineBytes {
		s.partial = append(s.partial, w.rest...)
		return "", false
	}
	if s.partial != nil {
		w.rest, s.partial = string(s.partial)+w.rest, nil
	}
	return w.rest, true
}

// couldBeWrapped spares the lines of a plain log the search for prefixes.
func (r *Reader) couldBeWrapped(line string) bool {
	if line == "" || line[0] == ' ' || line[0] == '\t' || len(line) > 10 && line[4] == '-' && line[10] == ' ' {
		return false
	}
	_, found := recognise(line, &r.next)
	return found == unknown
}
