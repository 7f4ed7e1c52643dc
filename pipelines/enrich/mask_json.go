package enrich

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"helioscope/pipelines/event"
)

const maskedJSON = `"` + Masked + `"`

// MaskBody masks an uncompressed AMQP message or HTTP body: JSON, broken JSON or any text. The records in it that are valid JSON
// stay valid, so they can be replayed. Everything else is masked both as JSON and as text.
func MaskBody(body []byte) []byte {
	if json.Valid(body) {
		return maskJSON(body)
	}
	masked := make([]byte, 0, len(body))
	for len(body) > 0 {
		record := nextRecord(body)
		masked = append(masked, Mask(string(maskJSON(body[:record.from])))...)
		masked = append(masked, maskJSON(body[record.from:record.to])...)
		body = body[record.to:]
	}
	return masked
}

// nextRecord finds the first valid object that looks like an event or a sample. If there is none, it returns the empty span at the end.
func nextRecord(body []byte) span {
	for at := 0; ; {
		brace := bytes.IndexByte(body[at:], '{')
		if brace < 0 {
			return span{len(body), len(body)}
		}
		at += brace
		if !bytes.HasPrefix(bytes.TrimLeft(body[at+1:], " \t\r\n"), []byte(`"`)) {
			at++
			continue
		}
		var object json.RawMessage
		err := json.NewDecoder(bytes.NewReader(body[at:])).Decode(&object)
		syntax, isBroken := errors.AsType[*json.SyntaxError](err)
		switch {
		case isBroken:
			at += max(1, int(syntax.Offset)-1)
		case err != nil:
			return span{len(body), len(body)}
		case bytes.Contains(object, []byte(`"event_timestamp"`)) || bytes.Contains(object, []byte(`"dsnames"`)):
			return span{at, at + len(object)}
		default:
			at += len(object)
		}
	}
}

// maskJSON masks the text of every string, and the value of every secret key. Valid JSON stays valid, and keeps its layout.
// It returns its input if that has no secret.
func maskJSON(raw []byte) []byte {
	// Most values are short and plain, and are not even copied.
	if bytes.IndexByte(raw, '\\') < 0 && nextCandidate(string(raw), 0) < 0 {
		return raw
	}
	text := string(raw)
	var masked []byte
	copied := 0
	replace := func(old span, literal []byte) {
		masked = append(append(masked, text[copied:old.from]...), literal...)
		copied = old.to
	}
	previous := ""
	for at := 0; ; {
		quote := strings.IndexByte(text[at:], '"')
		if quote < 0 {
			break
		}
		literal, content := stringAt(text, at+quote)
		at = literal.to
		colon := skipWhile(text, at, isSpace)
		isKey := standsAt(text, colon, ":")
		if !isKey && isSecretOption(previous) && !strings.HasPrefix(content, "--") {
			replace(literal, []byte(maskedJSON))
		} else {
			hidden := Mask(content)
			if hidden != content {
				replace(literal, event.TextField("", hidden).JSON)
			}
		}
		if isKey && (isSecretKey(content) || strings.EqualFold(content, "value") && isSecretKey(previous)) {
			value := jsonValueAt(text, skipWhile(text, colon+1, isSpace))
			if value.from < value.to {
				replace(value, []byte(maskedJSON))
			}
			at, content = value.to, ""
		}
		previous = content
	}
	if masked == nil {
		return raw
	}
	return append(masked, text[copied:]...)
}

// stringAt reads the JSON string that starts at a position. One that is not closed ends with its line.
func stringAt(text string, from int) (literal span, content string) {
	to := from + 1
	hasEscapes := false
	for ; to < len(text) && text[to] != '"' && text[to] != '\n'; to++ {
		if text[to] == '\\' && to+1 < len(text) {
			hasEscapes = true
			to++
		}
	}
	content = text[from+1 : to]
	var unescaped string
	if hasEscapes && json.Unmarshal([]byte(`"`+content+`"`), &unescaped) == nil {
		content = unescaped
	}
	return span{from, skipOne(text, to, `"`)}, content
}

// jsonValueAt returns the place of the value that starts at a position. One that is not closed ends with the text.
func jsonValueAt(text string, from int) span {
	depth := 0
	for at := from; at < len(text); at++ {
		c := text[at]
		switch {
		case c == '"':
			literal, _ := stringAt(text, at)
			at = literal.to - 1
		case c == '{' || c == '[':
			depth++
		case depth > 0 && (c == '}' || c == ']'):
			depth--
		case depth == 0 && (c == ',' || c == '}' || c == ']' || c == '\n' || c == '\r'):
			return span{from, at}
		}
	}
	return span{from, len(text)}
}
