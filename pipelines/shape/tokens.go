package shape

import "strings"

const spaces = " \t\r\n"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// isNameStart is true of the first byte of a field's or a function's name.
func isNameStart(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }

func isNameByte(c byte) bool { return isNameStart(c) || isDigit(c) || c == '.' }

// nameLength is the length of the field's or function's name at the start of text, or 0.
func nameLength(text string) (length int) {
	for length < len(text) && (isNameStart(text[length]) || length > 0 && (isNameByte(text[length]) || text[length] == '-')) {
		length++
	}
	return length
}

// quotedLength is the length of the quoted string at the start of text, which ends with the text if it is not closed.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

func unquote(quoted string) string {
	inside := strings.TrimSuffix(quoted[1:], quoted[:1])
	if !strings.Contains(inside, `\`) {
		return inside
	}
	return strings.NewReplacer(`\\`, `\`, `\`+quoted[:1], quoted[:1]).Replace(inside)
}

// cutWord takes a quoted string, without its quotes, or else all that comes before the first of some delimiters.
func cutWord(text, delimiters string) (word, rest string) {
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		end := quotedLength(text)
		return unquote(text[:end]), text[end:]
	}
	end := strings.IndexAny(text, delimiters)
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}
