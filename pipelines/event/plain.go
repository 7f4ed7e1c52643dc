package event

import (
	"bytes"

	"github.com/go-faster/jx"
)

// PlainText is a JSON string's content, and any other JSON as it is written.
func PlainText(raw []byte) string {
	if len(raw) < 2 || raw[0] != '"' {
		return string(raw)
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1])
	}
	text, _ := jx.DecodeBytes(raw).Str()
	return text
}

// PlainValues is the PlainText of each element of an array, or of the one value that is not an array.
func PlainValues(raw []byte) []string {
	if len(raw) == 0 || raw[0] != '[' {
		return []string{PlainText(raw)}
	}
	var values []string
	_ = jx.DecodeBytes(raw).Arr(func(d *jx.Decoder) error {
		element, err := d.Raw()
		values = append(values, PlainText(bytes.TrimSpace(element)))
		return err
	})
	return values
}
