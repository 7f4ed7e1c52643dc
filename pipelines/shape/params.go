// Package shape takes the literals out of Solr's queries, so that those of one kind get one fingerprint.
package shape

import (
	"encoding/hex"
	"iter"
	"strings"
)

// Pairs yields the names and values of a request line's parameters, still URL-encoded.
func Pairs(params string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := params; rest != ""; {
			end := strings.IndexByte(rest, '&')
			if end < 0 {
				end = len(rest)
			}
			// Names are so short that a loop is quicker than IndexByte.
			equals := 0
			for equals < end && rest[equals] != '=' {
				equals++
			}
			if equals > 0 && !yield(rest[:equals], rest[min(equals+1, end):end]) {
				return
			}
			rest = rest[min(end+1, len(rest)):]
		}
	}
}

// Param returns the first value of one parameter, decoded.
func Param(params, name string) string {
	for key, value := range Pairs(params) {
		if key == name {
			return Decode(value)
		}
	}
	return ""
}

// Decode undoes URL encoding. It keeps a "%" that starts no escape, where net/url would refuse the whole value.
func Decode(text string) string {
	if strings.IndexByte(text, '%') < 0 && strings.IndexByte(text, '+') < 0 {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '+' {
			c = ' '
		} else if c == '%' && i+2 < len(text) {
			var escaped [1]byte
			if _, err := hex.Decode(escaped[:], []byte(text[i+1:i+3])); err == nil {
				c = escaped[0]
				i += 2
			}
		}
		plain = append(plain, c)
	}
	return strings.ToValidUTF8(string(plain), "\ufffd")
}
