package workload

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-faster/jx"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MostFileBytes bounds a file of documents, which is held in memory so that no disk slows the test.
	MostFileBytes = 1 << 30
	mostLineBytes = 32 << 20
)

// ErrTooLarge is for a file past MostFileBytes.
var ErrTooLarge = errors.New("it has over 1 GiB of documents; test with a part of it, such as `head -n 500000` gives")

// File is the user's own documents.
type File struct {
	name      string
	documents []document
	// Replaced counts the lines that a later one with the same id took the place of.
	Replaced int
}

type document struct {
	id    string
	count int
	json  []byte
}

// ReadNDJSON reads one JSON document from each line, gzipped or not.
func ReadNDJSON(in io.Reader, name, idField string) (*File, error) {
	buffered := bufio.NewReader(in)
	in = buffered
	head, _ := buffered.Peek(2)
	if bytes.Equal(head, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("its gzip data is damaged: %w", err)
		}
		in = unpacked
	}
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, mostLineBytes)
	lines.Split(anyLines)
	file, places, number, size := &File{name: name}, map[string]int{}, 0, 0
	for lines.Scan() {
		number++
		size += len(lines.Bytes()) + 1
		if size > MostFileBytes {
			return nil, ErrTooLarge
		}
		// Files that were joined have a byte-order mark in the middle.
		line := bytes.Trim(lines.Bytes(), " \t\x1a\ufeff")
		if len(line) == 0 {
			continue
		}
		doc, err := readDocument(line, idField)
		if err != nil {
			return nil, fmt.Errorf("line %d %w", number, err)
		}
		place, seen := places[doc.id]
		if seen {
			file.documents[place] = doc
			file.Replaced++
		} else {
			places[doc.id], file.documents = len(file.documents), append(file.documents, doc)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is over %d MiB; put one document on each line", number+1, mostLineBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("after line %d: %w", number, err)
	case len(file.documents) == 0:
		return nil, errors.New("it has no documents; put one JSON object on each line")
	}
	return file, nil
}

// anyLines splits at LF, CRLF and a lone CR.
func anyLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 || data[end] == '\n' || end+1 == len(data) || data[end+1] == '\n':
		return bufio.ScanLines(data, atEOF)
	default:
		return end + 1, data[:end], nil
	}
}

func readDocument(line []byte, idField string) (document, error) {
	switch {
	case line[0] == '[':
		return document{}, errors.New("starts an array; `jq -c '.[]'` puts one document on each line")
	case !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0:
		return document{}, errors.New("is not UTF-8; save the file as that")
	case line[0] != '{' || !jx.Valid(line):
		return document{}, errors.New("is not a whole JSON object; put one document on each line, as `jq -c .` does")
	}
	doc, out := document{count: 1}, jx.Encoder{}
	out.ObjStart()
	err := jx.DecodeBytes(line).Obj(func(d *jx.Decoder, key string) error {
		value, err := d.Raw()
		value = bytes.TrimSpace(value)
		switch {
		// An exported version would be refused as a conflict.
		case err != nil || key == "_version_":
			return err
		case key == idField && value.Type() == jx.String:
			doc.id, err = jx.DecodeBytes(value).Str()
		case key == idField && value.Type() == jx.Number:
			doc.id = value.String()
		default:
			doc.count += children(jx.DecodeBytes(value), idField)
		}
		out.FieldStart(key)
		out.Raw(value)
		return err
	})
	out.ObjEnd()
	doc.json = bytes.Clone(out.Bytes())
	if err != nil {
		return doc, fmt.Errorf("is not JSON: %w", err)
	} else if doc.id == "" {
		return doc, fmt.Errorf("has no %q; give --id-field the name of the collection's unique key", idField)
	}
	return doc, nil
}

// children counts the documents in a value that is valid JSON.
func children(d *jx.Decoder, idField string) (count int) {
	switch d.Next() {
	case jx.Array:
		_ = d.Arr(func(d *jx.Decoder) error { count += children(d, idField); return nil })
	case jx.Object:
		_ = d.Obj(func(d *jx.Decoder, key string) error {
			count += children(d, idField)
			if key == idField {
				count++
			}
			return nil
		})
	default:
		_ = d.Skip()
	}
	return count
}

// Len counts the different ids.
func (f *File) Len() int64 { return int64(len(f.documents)) }

func (f *File) String() string { return "the documents of " + f.name }

// ID is the value of the id field.
func (f *File) ID(number int64) (string, int) {
	return f.documents[number].id, f.documents[number].count
}

// Append leaves out _version_.
func (f *File) Append(out []byte, number int64) []byte {
	return append(out, f.documents[number].json...)
}
