package enrich

import (
	"cmp"
	"regexp"
	"strings"

	"helioscope/pipelines/event"
	"helioscope/platform/render"
)

// ErrorSearch is the log search for the lines of which IsError is true.
const ErrorSearch = "level:(ERROR OR FATAL)"

// IsError reports whether a line was logged at the level ERROR or above.
func IsError(e *event.Event) bool { return e.Level == "ERROR" || e.Level == "FATAL" }

// The sides that can be at fault for an error.
const (
	Client = "client"
	Server = "server"
)

// clientFaults matches the exceptions that a bad request causes. Solr before 9 does not log whose fault an exception is.
var clientFaults = regexp.MustCompile(`SyntaxError|ParseException|(?i:undefined field|unknown field|invalid (?:number|date|boolean|utf)|` +
	`can ?not (?:sort|parse|use FieldCache)|sort param|can't determine a sort|missing (?:required|mandatory|content)|` +
	`no field name specified|error adding field|version conflict|bad request|unknown (?:handler|query parser|command)|` +
	`multiple values encountered|\[doc=)`)

// SideOf says whose fault an error is: Client or Server.
func SideOf(e *event.Event) string {
	starts := func(prefix string) bool { return strings.HasPrefix(e.Message, prefix) }
	switch {
	case starts("Client exception"):
		return Client
	case starts("Server exception"), starts("500 Exception"), starts("null:"):
		return Server
	}
	class := render.Class(e.Logger)
	fromHandler := class == "RequestHandlerBase" || class == "SolrException" || class == "SolrCore"
	headline := firstLine(cmp.Or(e.Stack, e.Message))
	if fromHandler && clientFaults.MatchString(upTo(headline, 0, 1000)) {
		return Client
	}
	return Server
}

// CauseOf returns the class and the message of an error's root cause. With no exception, it returns "" and the line's message.
func CauseOf(e *event.Event) (class, reason string) {
	class, reason = rootCause(e.Stack)
	if class == "" {
		return "", e.Message
	}
	return class, reason
}

var className = regexp.MustCompile(`^(?:[\pL_$][\pL\pN_$]*\.)+\p{Lu}[\pL\pN_$]*`)

// readException names the class that was thrown, and that of its innermost cause.
func readException(e *event.Event) {
	if e.Stack == "" {
		return
	}
	fill(&e.Exception, leadingClass(e.Stack))
	root, _ := rootCause(e.Stack)
	fill(&e.RootCause, root)
	fill(&e.RootCause, e.Exception)
}

// rootCause returns the class and the first line of a stack's innermost cause. It ignores the causes of suppressed exceptions,
// which are indented. Solr's stock layout prints no causes, so it also follows the class names that start a wrapper's message.
func rootCause(stack string) (class, reason string) {
	const causedBy = "\nCaused by: "
	at := strings.LastIndex(stack, causedBy)
	if at >= 0 && leadingClass(stack[at+len(causedBy):]) != "" {
		stack = stack[at+len(causedBy):]
	}
	reason = firstLine(stack)
	for inner := leadingClass(reason); inner != ""; inner = leadingClass(reason) {
		if class != "" && !strings.HasSuffix(inner, "Exception") && !strings.HasSuffix(inner, "Error") {
			break
		}
		class, reason = inner, strings.TrimLeft(reason[len(inner):], ": \r")
	}
	return class, reason
}

func leadingClass(text string) string {
	return className.FindString(upTo(text, 0, 500))
}
