package enrich

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"helioscope/pipelines/event"
)

// Masked stands where a secret was.
const Masked = "***"

// MaskEvent masks every field of an event but its id and stream, without which two events could become one.
func MaskEvent(e *event.Event) {
	maskAll(&e.Message, &e.Stack, &e.Cluster, &e.Host, &e.Node, &e.Origin, &e.Source, &e.Level, &e.Logger, &e.Thread,
		&e.Collection, &e.Shard, &e.Replica, &e.Core, &e.TraceID, &e.RID,
		&e.Kind, &e.Path, &e.Fingerprint, &e.Pattern, &e.Exception, &e.RootCause)
	for i, field := range e.Extra {
		masked := event.Field{Name: field.Name, JSON: maskJSON(field.JSON)}
		maskAll(&masked.Name)
		if isSecretKey(field.Name) {
			masked.JSON = []byte(maskedJSON)
		}
		if masked.Name != field.Name || !bytes.Equal(masked.JSON, field.JSON) {
			// Events can share their extra fields.
			e.Extra = slices.Clone(e.Extra)
			e.Extra[i] = masked
		}
	}
}

// MaskSample masks a sample's labels.
func MaskSample(s *event.Sample) {
	maskAll(&s.Cluster, &s.Host, &s.Plugin, &s.PluginInstance, &s.Type, &s.TypeInstance, &s.DSName)
}

// MaskHeartbeat masks a heartbeat's labels, which then match those of its events.
func MaskHeartbeat(h *event.Heartbeat) { maskAll(&h.Cluster, &h.Host, &h.Node) }

func maskAll(texts ...*string) {
	const shortestSecret = "pwd=x"
	for _, text := range texts {
		if len(*text) >= len(shortestSecret) && nextCandidate(*text, 0) >= 0 {
			*text = Mask(*text)
		}
	}
}

// span is a place in a text. It is empty where there is no secret.
type span struct{ from, to int }

// secretKind is one way in which secrets are written.
type secretKind struct {
	// cues are in lower case, and have one byte or at least three. Each secret of the kind has one of them beside it.
	cues []string
	// find returns the secret that belongs to the cue at a position. Its work is bounded, or in proportion to the secret.
	find func(text string, at int) span
}

var secretKinds = []secretKind{
	{[]string{"pass", "pwd", "secret", "token", "jwt", "key", "credential", "authoriz", "basic", "sig=", "signature", "cookie",
		"jsession", "phpsess", "digest", "set-user"}, namedSecret},
	{[]string{"://", `:\/\/`, "%2f%2f", "%252f%252f"}, passwordInURL},
	{[]string{"@"}, passwordInBareLogin},
	{[]string{"oracle:", "oracle%3a"}, passwordInOracleURL},
	{[]string{"-u ", "-user"}, passwordInUserOption},
	{[]string{"digest"}, passwordInDigestID},
	{[]string{"bearer"}, bearerToken},
	{[]string{"basic"}, basicLogin},
	{[]string{"eyj"}, webToken},
	{[]string{"-begin"}, privateKey},
}

// Mask hides the passwords, tokens and keys in a text. docs/events.md lists their kinds.
func Mask(text string) string {
	secrets := findSecrets(text)
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var masked strings.Builder
	copied := 0
	for i, secret := range secrets {
		if i == 0 || secret.from > copied {
			masked.WriteString(text[copied:secret.from])
			masked.WriteString(Masked)
		}
		copied = max(copied, secret.to)
	}
	masked.WriteString(text[copied:])
	return masked.String()
}

func findSecrets(text string) []span {
	// What looked like the end of a secret may be the cue of another, as in "token: password: x".
	const rereadBytes = 64
	var secrets []span
	start := 0
	for at := nextCandidate(text, 0); at >= 0; {
		next := at + 2
		for start = max(start, at-1); start <= at+1; start++ {
			for _, c := range cuesByStart[text[start]&31] {
				if !hasPrefixFold(text[start:], c.word) {
					continue
				}
				secret := c.find(text, start)
				if secret.from < secret.to {
					secrets = append(secrets, secret)
					next = max(next, secret.to-rereadBytes)
				}
			}
		}
		at = nextCandidate(text, next)
	}
	return secrets
}

// nextCandidate returns a position at which, or next to which, a cue may start, or -1.
// Nearly all of masking's time is spent here, so it looks at every second position only.
func nextCandidate(text string, at int) int {
	rest := text[min(at, len(text)):]
	for len(rest) > 8 && nearCue(rest)|nearCue(rest[2:])|nearCue(rest[4:])|nearCue(rest[6:]) == 0 {
		rest = rest[8:]
	}
	for ; len(rest) > 2; rest = rest[2:] {
		if nearCue(rest) != 0 {
			return len(text) - len(rest)
		}
	}
	return -1
}

// nearCue is 1 or 0, so that several can be joined without a branch.
func nearCue(text string) uint32 { return thirdBytes[pairOf(text)] >> (text[2] & 31) & 1 }

const pairMask = 0x5f5f

// pairOf is a text's first two bytes, without their case.
func pairOf(text string) uint16 { return (uint16(text[0]) | uint16(text[1])<<8) & pairMask }

type cue struct {
	word string
	find func(text string, at int) span
}

var (
	// thirdBytes has, for a pair of bytes, a bit for each third with which they are part of a cue's start.
	thirdBytes [pairMask + 1]uint32
	// cuesByStart is by the last five bits of a cue's first byte, which are the same in both cases.
	cuesByStart [32][]cue
)

func init() {
	for _, kind := range secretKinds {
		for _, word := range kind.cues {
			cuesByStart[word[0]&31] = append(cuesByStart[word[0]&31], cue{word, kind.find})
			markCue(word)
		}
	}
}

// markCue marks two neighbouring positions, of which nextCandidate sees one.
func markCue(word string) {
	mark := func(three string) { thirdBytes[pairOf(three)] |= 1 << (three[2] & 31) }
	if len(word) > 3 {
		mark(word)
		mark(word[1:])
		return
	}
	for other := range rune(128) {
		if len(word) == 3 {
			mark(word)
			mark(string(other) + word)
			continue
		}
		thirdBytes[pairOf(word+string(other))] = math.MaxUint32
		thirdBytes[pairOf(string(other)+word)] = math.MaxUint32
	}
}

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

// skipOne returns the position after the first of the words that stands at a position, or that position if none does.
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

// upTo is the text up to a limited number of bytes after a position.
func upTo(text string, at, limit int) string { return text[:min(len(text), at+limit)] }

func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == '.' }
