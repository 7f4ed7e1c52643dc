package enrich

// hasPrefixFold ignores the case of the text. The prefix is in lower case.
func hasPrefixFold(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		c := text[i]
		if c != prefix[i] && (!isLetter(c) || c|0x20 != prefix[i]) {
			return false
		}
	}
	return true
}

// skipOne returns the position after the first of the words that stands at a position, or the same position if none does.
func skipOne(text string, at int, words ...string) int {
	for _, word := range words {
		if hasPrefixFold(text[at:], word) {
			return at + len(word)
		}
	}
	return at
}

func standsAt(text string, at int, words ...string) bool { return skipOne(text, at, words...) > at }

func skipWhile(text string, at int, skipped func(byte) bool) int {
	for at < len(text) && skipped(text[at]) {
		at++
	}
	return at
}

// upTo cuts a text off at most limit bytes after a position.
func upTo(text string, at, limit int) string { return text[:min(len(text), at+limit)] }

func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == '.' }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c >= 0x80 }
