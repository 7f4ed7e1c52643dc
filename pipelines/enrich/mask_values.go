package enrich

import "strings"

// valueSyntax says what ends a value that is not in quotes or brackets. White space ends them all.
type valueSyntax int

const (
	// plainValue also ends at a closing quote and before another parameter.
	plainValue valueSyntax = iota
	// parameter is a request's, which can hold quotes and brackets.
	parameter
	// argument is a command's, which can hold "&".
	argument
	// connectionSetting also ends before the next ";name=".
	connectionSetting
	// jsonValue also ends at a comma.
	jsonValue
	// cookieList goes on after "; ".
	cookieList
)

// authSchemes come before the secret in an Authorization header.
var authSchemes = []string{"basic", "bearer", "negotiate", "ntlm", "token", "apikey", "oauth", "sharedkey", "splunk", "aws"}

// valueAt returns the value that starts at a position, without its quotes or brackets.
func valueAt(text string, from int, syntax valueSyntax) span {
	quote := quoteAt(text, from)
	isBracketed := standsAt(text, from, "{", "[")
	if quote == "" && !isBracketed {
		return bareValue(text, from, syntax)
	}
	inside := span{from: from + max(1, len(quote))}
	if isBracketed {
		inside.to = bracketedEnd(text, inside.from)
	} else {
		inside.to = quotedEnd(text, inside.from, quote)
	}
	after := min(len(text), inside.to+max(1, len(quote)))
	closers := `,;)]}<"'\`
	switch {
	case syntax == parameter || syntax == argument && isBracketed:
		closers = ""
	case !isBracketed:
		closers += ":.&?/>+%"
	}
	if after == len(text) || isSpace(text[after-1]) || endsParams(text, inside.to) || strings.IndexByte(closers, text[after]) >= 0 {
		return inside
	}
	rest := bareValue(text, after, syntax)
	if rest.from < rest.to {
		// The quotes or brackets were only part of the value, as in "{noop}x".
		return span{from, rest.to}
	}
	return inside
}

func bareValue(text string, from int, syntax valueSyntax) span {
	scheme := skipOne(text, from, "digest ", "aws4-hmac-sha256 ")
	if scheme > from {
		return span{scheme, quotedEnd(text, scheme, "\n")}
	}
	scheme = skipOne(text, from, authSchemes...)
	if scheme > from && skipBlanks(text, scheme) > scheme {
		from = skipBlanks(text, scheme)
	}
	to := from
	for to < len(text) && !endsBareValue(text, to, syntax) {
		to++
	}
	value := text[from:to]
	switch {
	case syntax != parameter:
		value = strings.TrimRight(value, "}]),;")
	case !standsAt(text, to, "&", "}{"):
		value = strings.TrimSuffix(value, "}")
	}
	return span{from, from + len(value)}
}

func endsBareValue(text string, at int, syntax valueSyntax) bool {
	switch text[at] {
	case ' ':
		return syntax != cookieList || text[at-1] != ';'
	case '\t', '\r', '\n':
		return true
	case '}':
		// Solr leaves "}" in a value as it is, so only "}{" and "} " end its parameters.
		return syntax == jsonValue && !continuesWord(text, at+1) || standsAt(text, at, "}{")
	case '&':
		return syntax != argument && syntax != cookieList && startsSetting(text, skipOne(text, at+1, "amp;"))
	case ';':
		return syntax == connectionSetting && startsSetting(text, at+1)
	case ',':
		return syntax == jsonValue && !continuesWord(text, at+1)
	case '"', '\'':
		if syntax == cookieList && standsAt(text, at+1, "; ") {
			return false
		}
		return at+1 == len(text) || isSpace(text[at+1]) || strings.IndexByte(",;)]}/>", text[at+1]) >= 0 && syntax != parameter
	}
	return false
}

func continuesWord(text string, at int) bool { return at < len(text) && isWordByte(text[at]) }

func startsSetting(text string, at int) bool {
	const maxNameBytes = 100
	end := skipWhile(upTo(text, at, maxNameBytes), at, isNameByte)
	return end > at && standsAt(text, end, "=")
}

// quoteAt returns the quote that stands at a position, as it is escaped there, or "".
func quoteAt(text string, at int) string {
	return text[at:skipOne(text, at, `"`, `'`, `\"`, `\\\"`, "%22", "%27", "%2522", "&quot;")]
}

func skipBlanks(text string, at int) int {
	for {
		next := skipOne(text, at, " ", "\t", "+", "%20")
		if next == at {
			return at
		}
		at = next
	}
}

// endsParams is true where a request line's figures start. A quote or bracket that is never closed must not hide them.
func endsParams(text string, at int) bool {
	return text[at] == '}' && standsAt(text, at, "} hits=", "} status=", "} rid=")
}

func quotedEnd(text string, at int, quote string) int {
	// Inside quotes that are escaped, an escape is escaped too.
	escape := strings.Repeat(`\`, strings.Count(quote, `\`)+1)
	for ; at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], quote) || text[at] == '\n' || endsParams(text, at):
			return at
		case strings.HasPrefix(text[at:], escape):
			at += 2*len(escape) - 1
		}
	}
	return len(text)
}

// bracketedEnd finds the bracket that closes one which is open at a position. Only indented lines continue a value.
func bracketedEnd(text string, at int) int {
	inString := false
	for depth := 1; at < len(text); at++ {
		c := text[at]
		switch {
		case endsParams(text, at), c == '\n' && (!standsAt(text, at+1, " ", "\t", `"`, "}", "]") || standsAt(text, at, stackFrame)):
			return at
		case c == '\\':
			at++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
			if depth == 0 {
				return at
			}
		}
	}
	return len(text)
}

const stackFrame = "\n\tat "

// endBefore returns the position of a closing text. If that is missing, it stops at a stack's frames or a request's figures.
func endBefore(text string, at int, closing string) int {
	for at < len(text) && !strings.HasPrefix(text[at:], closing) && !strings.HasPrefix(text[at:], stackFrame) && !endsParams(text, at) {
		at++
	}
	return at
}
