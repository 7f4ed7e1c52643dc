package shape

import (
	"bytes"
	"strings"
)

// shapeFunction returns the shape of a function, a sort or a list of fields. It keeps the names, and a run of literals becomes one "?".
func shapeFunction(text string) string {
	shape := make([]byte, 0, len(text))
	spaced := false
	for text != "" {
		length, isLiteral := functionToken(text)
		token := text[:length]
		text = text[length:]
		switch {
		case isSpace(token[0]):
			spaced = true
			continue
		case isLiteral && bytes.HasSuffix(shape, []byte("?,")):
			shape = shape[:len(shape)-1]
		case isLiteral && bytes.HasSuffix(shape, []byte("?")):
		default:
			if spaced && len(shape) > 0 && strings.IndexByte("(,", shape[len(shape)-1]) < 0 && strings.IndexByte("(),", token[0]) < 0 {
				shape = append(shape, ' ')
			}
			shape = append(shape, shapeToken(token, isLiteral)...)
		}
		spaced = false
	}
	return string(shape)
}

func shapeToken(token string, isLiteral bool) string {
	switch {
	case isLiteral:
		return "?"
	case strings.HasPrefix(token, "random_"):
		// The rest of such a field's name is a seed.
		return "random_?"
	case token == "ASC" || token == "DESC":
		return strings.ToLower(token)
	case strings.HasPrefix(token, "{!"):
		return shapeQuery(token, "", maxDepth)
	}
	return token
}

// functionToken returns the length of the token at the start of a text.
func functionToken(text string) (length int, isLiteral bool) {
	c := text[0]
	switch {
	case c == '"' || c == '\'':
		return quotedLength(text), true
	case strings.HasPrefix(text, "{!"):
		_, rest := cutLocalParams(text, maxDepth+1)
		return len(text) - len(rest), false
	case isDigit(c), strings.HasPrefix(text, "NOW"), (c == '-' || c == '.') && len(text) > 1 && isDigit(text[1]):
		// A number, a date or date arithmetic.
		length = 1
		for length < len(text) && (isNameByte(text[length]) || strings.IndexByte("+-:/", text[length]) >= 0) {
			length++
		}
		return length, true
	case isNameStart(c):
		return nameLength(text), false
	}
	return 1, false
}
