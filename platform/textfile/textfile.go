// Package textfile turns the bytes of a file that a person saved into text.
package textfile

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte order mark, and converts to UTF-8 if the mark says UTF-16. Other bytes pass unchanged.
func NewReader(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(transform.Nop))
}

// Decode is NewReader for bytes in memory.
func Decode(content []byte) string {
	text, _ := io.ReadAll(NewReader(bytes.NewReader(content))) // The decoder replaces what it cannot read, and never fails.
	return string(text)
}

// Read returns the text of a file.
func Read(path string) (string, error) {
	content, err := os.ReadFile(path)
	return Decode(content), err
}
