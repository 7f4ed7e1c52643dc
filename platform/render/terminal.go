package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// actsOnTerminal is true of the characters that move the cursor, start an escape sequence or reorder a line.
func actsOnTerminal(r rune) bool {
	return r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// Printable escapes the characters that a terminal would act on. It uses JSON's \u notation, so JSON keeps its meaning.
func Printable(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, actsOnTerminal) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if actsOnTerminal(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// WriteJSONLine writes a value on one line that is safe to show on a terminal.
func WriteJSONLine(out io.Writer, value any) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(out, Printable(line.String()))
	return err
}
