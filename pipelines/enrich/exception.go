package enrich

import (
	"regexp"
	"strings"

	"helioscope/pipelines/event"
)

var className = regexp.MustCompile(`^(?:[\pL_$][\pL\pN_$]*\.)+\p{Lu}[\pL\pN_$]*`)

// readException names the class that was thrown, and that of its innermost cause.
func readException(e *event.Event) {
	if e.Stack == "" {
		return
	}
	fill(&e.Exception, leadingClass(e.Stack))
	root, _ := RootCause(e.Stack)
	fill(&e.RootCause, root)
	fill(&e.RootCause, e.Exception)
}

// RootCause returns the class and the first line of a stack's innermost cause. The causes of suppressed exceptions are
// indented, and so are passed over. Solr's stock layout prints no causes, but a wrapper's message starts with its cause.
func RootCause(stack string) (class, reason string) {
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
	return className.FindString(text[:min(len(text), 500)])
}
