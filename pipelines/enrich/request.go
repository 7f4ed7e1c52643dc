package enrich

import (
	"cmp"
	"strconv"
	"strings"

	"helioscope/pipelines/event"
)

// pathWithin is how far into a request line its path can start. Before it stand only "slow:", a core and the webapp.
const pathWithin = 200

// readRequest reads the two forms of request line:
//
//	webapp=/solr path=/select params={q=a} rid=x-1 hits=3 status=0 QTime=7
//	webapp=/solr path=/update params={}{add=[1, 2]} 0 14
//
// The figures are read from the end, because the parameters can hold anything, "}" and "QTime=" included.
func readRequest(e *event.Event) {
	message := strings.TrimRight(e.Message, " \n")
	// Text can be pasted below a log. Only an update's ids can have line breaks of their own.
	line := firstLine(message)
	if len(line) < len(message) && afterParams(line) != "" {
		message = line
	}
	at := strings.Index(message[:min(len(message), pathWithin)], "path=")
	if at < 0 || at > 0 && message[at-1] != ' ' {
		return
	}
	path, rest, _ := strings.Cut(message[at+len("path="):], " ")
	params, isRequest := strings.CutPrefix(rest, "params={")
	switch {
	case !isRequest || len(path) > event.MaxValueBytes || path != "null" && !strings.HasPrefix(path, "/"):
		return
	case path == "null":
		// A query that warms a new searcher has no path.
		fill(&e.Kind, "searcher")
	default:
		fill(&e.Path, path)
	}
	// Solr up to 8 names the core here, and Solr 4 nowhere else.
	before := strings.TrimPrefix(message[:at], "slow: ")
	if strings.HasPrefix(before, "[") {
		core, _, _ := strings.Cut(before[1:], "]")
		if core != "admin" {
			fill(&e.Core, core)
		}
	}

	figures, hadQTime := afterParams(params), e.QTime.Valid
	fromUpdateChain := readUpdateFigures(e, figures)
	readSender(e, path)
	if fromUpdateChain {
		// The import handler's line goes on after the request's own figures, with those of its work in the background.
		own := params[strings.IndexByte(params, '}')+1:]
		if strings.HasPrefix(own, " status=") && !hadQTime {
			_, qtime, _ := strings.Cut(own, " QTime=")
			e.QTime = cmp.Or(wholeNumber(strings.SplitN(qtime, " ", 2)[0]), e.QTime)
		}
		return
	}
	fill(&e.Kind, requestKind(path))
	for pair := range strings.SplitSeq(figures, " ") {
		switch name, value, _ := strings.Cut(pair, "="); name {
		case "QTime":
			fill(&e.QTime, wholeNumber(value))
		case "status":
			fill(&e.Status, wholeNumber(value))
		case "hits":
			fill(&e.Hits, wholeNumber(value))
		case "rid":
			fill(&e.RID, event.Cut(value, event.MaxValueBytes))
		}
	}
}

// readReplay reads the update lines that have no request, which a recovery writes as it replays: {add=[1]} 0 14
func readReplay(e *event.Event) {
	if e.Path == "" && strings.Contains(e.Logger, "LogUpdateProcessor") {
		readUpdateFigures(e, afterParams(strings.TrimRight(e.Message, " \n")))
	}
}

// afterParams is what follows the last "} ". A layout that cuts long lines leaves nothing there.
func afterParams(text string) string {
	end := strings.LastIndexByte(text, '}')
	if end >= 0 && strings.HasPrefix(text[end:], "} ") {
		return text[end+len("} "):]
	}
	return ""
}

// readUpdateFigures reads "0 14". Only the update chain writes that, whatever the handler is called.
func readUpdateFigures(e *event.Event, figures string) bool {
	if figures == "" || figures[0] > '9' {
		return false
	}
	first, second, _ := strings.Cut(figures, " ")
	status, qtime := wholeNumber(first), wholeNumber(second)
	if !status.Valid || !qtime.Valid {
		return false
	}
	fill(&e.Kind, "update")
	fill(&e.Status, status)
	fill(&e.QTime, qtime)
	return true
}

func requestKind(path string) string {
	switch handler, _, _ := strings.Cut(path[1:], "/"); handler {
	case "update":
		return "update"
	case "admin", "replication", "schema", "schema-designer", "config", "dataimport":
		return "admin"
	}
	return "query"
}

func wholeNumber(text string) event.Number {
	value, err := strconv.ParseInt(text, 10, 53)
	if err != nil {
		return event.Number{}
	}
	return event.NumberOf(float64(value))
}
