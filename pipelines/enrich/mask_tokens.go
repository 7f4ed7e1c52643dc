package enrich

import (
	"encoding/base64"
	"strings"
	"unicode"
)

func isTokenByte(c byte) bool { return isNameByte(c) || c == '+' || c == '/' || c == '=' || c == '~' }

// afterScheme returns the word that follows "Bearer" or "Basic".
func afterScheme(text string, schemeEnd int) span {
	const maxTokenBytes = 8 << 10
	from := skipOne(text, schemeEnd, " ", "%20")
	if from == schemeEnd {
		return span{}
	}
	return span{from, skipWhile(upTo(text, from, maxTokenBytes), from, isTokenByte)}
}

// bearerToken finds the token in "Bearer TOKEN" with no header's name before it, and leaves "Bearer token is missing" alone.
func bearerToken(text string, at int) span {
	const maxWordBytes = 16
	token := afterScheme(text, at+len("bearer"))
	word := strings.TrimRight(text[token.from:token.to], ".")
	if word == "" || standsAt(text, token.from, "realm=", "error=") {
		return span{}
	}
	isProse := text[at] != 'B' || !strings.ContainsFunc(word[1:], func(r rune) bool { return !unicode.IsLower(r) })
	if isProse && len(word) <= maxWordBytes {
		return span{}
	}
	return span{token.from, token.from + len(word)}
}

// basicLogin finds the base64 of "user:password" after "Basic".
func basicLogin(text string, at int) span {
	token := afterScheme(text, at+len("basic"))
	encoded := strings.TrimRight(text[token.from:token.to], ".")
	login, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	user, _, hasPassword := strings.Cut(string(login), ":")
	if err != nil || !hasPassword || user == "" || strings.ContainsFunc(user, func(r rune) bool { return r < ' ' || r > '~' }) {
		return span{}
	}
	return span{token.from, token.from + len(encoded)}
}

// webToken finds a JSON Web Token: parts with dots between them, of which the first is the base64 of `{"`.
func webToken(text string, at int) span {
	followsEscape := at >= len("%20") && text[at-len("%20")] == '%'
	if !strings.HasPrefix(text[at:], "eyJ") || at > 0 && isNameByte(text[at-1]) && !followsEscape {
		return span{}
	}
	token := strings.TrimRight(text[at:skipWhile(text, at, isNameByte)], ".")
	if !strings.Contains(token, ".") {
		return span{}
	}
	return span{at, at + len(token)}
}

// privateKey finds what stands between the two lines that enclose a private key in PEM.
func privateKey(text string, at int) span {
	const dashes, maxLabelBytes = "-----", 60
	label, _, isLine := strings.Cut(upTo(text, at, maxLabelBytes)[at:], dashes)
	if !isLine || !strings.Contains(label, "PRIVATE") {
		return span{}
	}
	from := skipWhile(text, at+len(label)+len(dashes), isSpace)
	return span{from, from + len(strings.TrimRight(text[from:endBefore(text, from, dashes+"END")], " \t\r\n"))}
}
