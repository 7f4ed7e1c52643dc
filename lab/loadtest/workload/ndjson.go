package workload

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"helioscope/pipelines/parse"

	"github.com/go-faster/jx"
)

const (
	// maxFileBytes bounds a file of documents, which is held in memory so that no disk slows the test.
	maxFileBytes = 1 << 30
	maxLineBytes = 32 << 20
)

var errTooLarge = errors.New("it has over 1 GiB of documents; test with a part of it, such as `head -n 500000` gives")

// File is the user's own documents.
type File struct {
	name      string
	documents []document
	// Replaced counts the lines that were left out because a later line has the same id.
	Replaced int
}

type document struct {
	id    string
	count int
	json  []byte
}

// ReadFile is ReadNDJSON for an open file. It refuses one that is too large before reading any of it.
func ReadFile(in *os.File, name, idField string) (*File, error) {
	info, err := in.Stat()
	if err == nil && info.Size() > maxFileBytes {
		return nil, errTooLarge
	}
	return ReadNDJSON(in, name, idField)
}

// ReadNDJSON reads one JSON document from each line of text, which may be gzipped.
func ReadNDJSON(in io.Reader, name, idField string) (*File, error) {
	lines, err := parse.Lines(in)
	if err != nil {
		return nil, fmt.Errorf("its gzip data is damaged: %w", err)
	}
	lines.Buffer(nil, maxLineBytes)
	file := &File{name: name}
	indexOfID := map[string]int{}
	var number, size int
	for lines.Scan() {
		number++
		size += len(lines.Bytes()) + 1
		if size > maxFileBytes {
			return nil, errTooLarge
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
		index, seen := indexOfID[doc.id]
		if seen {
			file.documents[index] = doc
			file.Replaced++
		} else {
			indexOfID[doc.id] = len(file.documents)
			file.documents = append(file.documents, doc)
		}
	}
	err = lines.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is over %d MiB; put one document on each line", number+1, maxLineBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("after line %d: %w", number, err)
	case len(file.documents) == 0:
		return nil, errors.New("it has no documents; put one JSON object on each line")
	}
	return file, nil
}

// readDocument finds the id and the children of a line's document. Its errors continue the sentence "line N ...".
func readDocument(line []byte, idField string) (document, error) {
	switch {
	case line[0] == '[':
		return document{}, errors.New("starts an array; `jq -c '.[]'` puts one document on each line")
	case !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0:
		return document{}, errors.New("is not UTF-8; save the file as that")
	case line[0] != '{' || !jx.Valid(line):
		return document{}, errors.New("is not a whole JSON object; put one document on each line, as `jq -c .` does")
	}
	doc := document{count: 1}
	var out jx.Encoder
	out.ObjStart()
	err := jx.DecodeBytes(line).Obj(func(d *jx.Decoder, key string) error {
		value, err := d.Raw()
		if err != nil {
			return err
		}
		value = bytes.TrimSpace(value)
		switch {
		case key == "_version_":
			// Solr would refuse a version that was exported from another collection, as a conflict.
			return nil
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
	if err != nil {
		return doc, fmt.Errorf("is not JSON: %w", err)
	}
	if doc.id == "" {
		return doc, fmt.Errorf("has no %q; give --id-field the name of the collection's unique key", idField)
	}
	out.ObjEnd()
	doc.json = bytes.Clone(out.Bytes())
	return doc, nil
}

// children counts the documents in a value that is valid JSON.
func children(d *jx.Decoder, idField string) (count int) {
	switch d.Next() {
	case jx.Array:
		_ = d.Arr(func(d *jx.Decoder) error {
			count += children(d, idField)
			return nil
		})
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

// Len counts the documents, each of which has another id.
func (f *File) Len() int64 { return int64(len(f.documents)) }

func (f *File) String() string { return "the documents of " + f.name }

// ID is the value of the id field.
func (f *File) ID(number int64) (string, int) {
	doc := f.documents[number%f.Len()]
	return doc.id, doc.count
}

// Append gives the document as the file has it, but without its _version_.
func (f *File) Append(out []byte, number int64) []byte {
	return append(out, f.documents[number%f.Len()].json...)
}
