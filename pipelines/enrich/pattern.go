package enrich

import (
	"strings"

	"helioscope/pipelines/event"
	"helioscope/pipelines/shape"
	"helioscope/platform/render"
)

const (
	maxPatternBytes = 160
	// maxPatternInput is how much of a line is read to make its pattern.
	maxPatternInput = 2000
)

// readPattern gives the same pattern to all messages that differ only in their values. A query has a fingerprint instead.
func readPattern(e *event.Event) {
	if e.Pattern != "" || e.Fingerprint != "" {
		return
	}
	switch {
	case e.Source == "jetty":
		method, _, _ := strings.Cut(strings.TrimPrefix(e.Message, `"`), " ")
		e.Pattern = Pattern(method) + " " + event.Cut(e.Path, maxPatternBytes)
	case e.Path != "":
		e.Pattern = strings.TrimSpace(event.Cut(e.Path, maxPatternBytes) + " " + Pattern(shape.Param(Params(e), "action")))
	case e.Exception != "" && !strings.Contains(e.Message, e.Exception):
		class, reason := rootCause(e.Stack)
		e.Pattern = Pattern(e.Message) + " => " + strings.TrimSuffix(render.Class(class)+": "+Pattern(reason), ": ")
	case e.Collection != "" && strings.HasSuffix(e.Message, " "+e.Collection):
		e.Pattern = Pattern(strings.TrimSuffix(e.Message, e.Collection) + "?")
	default:
		e.Pattern = Pattern(e.Message)
	}
}

// Pattern is a text's first line with "?" for all that varies: figures, names with digits, paths, and what is quoted or listed.
func Pattern(text string) string {
	text = firstLine(strings.TrimLeft(upTo(text, 0, maxPatternInput), " \n"))
	pattern := make([]byte, 0, min(len(text), maxPatternBytes+8))
	for at := 0; at < len(text) && len(pattern) < maxPatternBytes; {
		length, kept := patternToken(text[at:], at > 0 && isWordByte(text[at-1]), at > 0 && text[at-1] == '=')
		at += length
		switch {
		case kept == "?":
			// A list of values is one value.
			tail := max(0, len(pattern)-len("?, "))
			trimmed := strings.TrimRight(string(pattern[tail:]), " ,")
			if strings.HasSuffix(trimmed, "?") {
				pattern = pattern[:tail+len(trimmed)-1]
			}
			pattern = append(pattern, '?')
		case kept != " " || len(pattern) > 0 && pattern[len(pattern)-1] != ' ':
			pattern = append(pattern, kept...)
		}
	}
	return strings.ToValidUTF8(strings.TrimSpace(string(pattern[:min(len(pattern), maxPatternBytes)])), "")
}

// patternToken returns the length of the token at the start of a text, and what stands for it in the pattern.
func patternToken(text string, afterWord, afterEquals bool) (length int, kept string) {
	c := text[0]
	switch {
	case c == ' ' || c == '\t':
		return 1, " "
	case (c == '"' || c == '\'') && !afterWord:
		end := strings.IndexByte(text[1:], c)
		if end >= 0 {
			return end + 2, "?"
		}
	case c == '[':
		return enclosed(text, '[', ']'), "[?]"
	case c == '{':
		return enclosed(text, '{', '}'), "{?}"
	case isWordByte(c) || c == '/' || c == '-':
		return patternWord(text, afterEquals)
	}
	return 1, text[:1]
}

// enclosed returns the length of the bracketed text at the start, or of all the text if the bracket is not closed.
func enclosed(text string, opening, closing byte) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case opening:
			depth++
		case closing:
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func patternWord(text string, afterEquals bool) (length int, kept string) {
	// Lucene's files and segments start with "_".
	varies := text[0] == '_' && !strings.HasPrefix(text, "__")
	for ; length < len(text); length++ {
		c := text[length]
		if isDigit(c) || c == '/' || c == '@' || c == '\\' {
			varies = true
			continue
		}
		if isWordByte(c) || c == '.' || c == '-' || c == '$' {
			continue
		}
		// A time, an address or a URL also has punctuation that would end a plain word.
		inValue := varies && strings.IndexByte(":%?&+", c) >= 0
		if !inValue && !strings.HasPrefix(text[length:], "://") {
			break
		}
	}
	word := strings.TrimRight(text[:length], ".:")
	if varies && word != "G1" || afterEquals && word != "true" && word != "false" {
		return len(word), "?"
	}
	return len(word), word
}
