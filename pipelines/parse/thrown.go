package parse

import (
	"encoding/json"
	"fmt"
	"strings"
)

// stackOfThrown writes the "thrown" of Log4j's JsonLayout as Java prints an exception.
func stackOfThrown(raw []byte, depth int) string {
	const maxCauses = 20
	var thrown struct {
		Name, Message             string
		ExtendedStackTrace, Cause json.RawMessage
	}
	if depth > maxCauses || json.Unmarshal(raw, &thrown) != nil || thrown.Name == "" {
		return ""
	}
	var whole string
	if json.Unmarshal(thrown.ExtendedStackTrace, &whole) == nil && whole != "" {
		return whole
	}
	var frames []struct {
		Class, Method, File string
		Line                int
	}
	_ = json.Unmarshal(thrown.ExtendedStackTrace, &frames) // The class and the message are worth having without them.
	var stack strings.Builder
	stack.WriteString(strings.TrimSuffix(thrown.Name+": "+thrown.Message, ": "))
	for _, frame := range frames {
		fmt.Fprintf(&stack, "\n\tat %s.%s(%s:%d)", frame.Class, frame.Method, frame.File, frame.Line)
	}
	cause := stackOfThrown(thrown.Cause, depth+1)
	if cause != "" {
		stack.WriteString("\nCaused by: " + cause)
	}
	return stack.String()
}
