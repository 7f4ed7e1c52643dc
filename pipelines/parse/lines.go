package parse

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"helioscope/platform/textfile"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// maxLineBytes bounds memory on a file that has no line ends.
const maxLineBytes = 64 << 20

// Lines reads a file as UTF-8 lines, whatever its compression, encoding and line ends are. It fails if a gzip header is damaged.
func Lines(file io.Reader) (*bufio.Scanner, error) { return scanLines(file, new(lineSplitter)) }

func scanLines(file io.Reader, splitter *lineSplitter) (*bufio.Scanner, error) {
	in := bufio.NewReader(file)
	head, _ := in.Peek(2)
	if bytes.Equal(head, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		in = bufio.NewReader(unpacked)
	}
	lines := bufio.NewScanner(decodeUTF16(in))
	lines.Buffer(make([]byte, 128<<10), maxLineBytes)
	lines.Split(splitter.split)
	return lines, nil
}

// decodeUTF16 recognises UTF-16 by its byte order mark or, without one, by the zero bytes in text that starts as ASCII.
// Other files are returned as they are, which saves a copy of each byte.
func decodeUTF16(in *bufio.Reader) io.Reader {
	head, _ := in.Peek(4)
	switch {
	case len(head) < 4:
		return in
	case head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Reader(in)
	case head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Reader(in)
	case head[0] >= 0xfe:
		return textfile.NewReader(in)
	}
	return in
}

// maxCRs is how many CRs can belong to one LF. Each careless conversion to Windows adds one.
const maxCRs = 4

// lineSplitter ends a line at LF, at CR, or at CRs and an LF.
type lineSplitter struct {
	// searched keeps a long line that arrives in pieces from being searched again with each piece.
	searched int
	// unended is true if the last line had no line end.
	unended bool
}

func (s *lineSplitter) split(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	// Search a stretch at a time, so that a file with only CRs is not searched to its end for each line.
	for from := s.searched; from < len(data) && end == len(data); from += 1024 {
		stretch := data[from:min(from+1024, len(data))]
		lf := bytes.IndexByte(stretch, '\n')
		if lf >= 0 {
			end, stretch = from+lf, stretch[:lf]
		}
		cr := bytes.IndexByte(stretch, '\r')
		if cr >= 0 {
			end = from + cr
		}
	}
	next := end
	for next < len(data) && next < end+maxCRs && data[next] == '\r' {
		next++
	}
	if next == len(data) && !atEOF || len(data) == 0 {
		s.searched = end
		return 0, nil, nil
	}
	s.searched, s.unended = 0, end == len(data)
	if next < len(data) && data[next] == '\n' {
		return next + 1, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")

// cleanLine removes what terminals, editors and log rotation add to a line.
func cleanLine(line []byte) string {
	if !utf8.Valid(line) {
		line = repairEncoding(line)
	}
	if bytes.IndexByte(line, 0x1b) >= 0 {
		line = colourCode.ReplaceAll(line, nil)
	}
	// A byte order mark can start any line of files that were joined, and copytruncate leaves zero bytes.
	if len(line) > 0 && (line[0] == 0 || line[0] >= utf8.RuneSelf) {
		line = bytes.TrimLeft(line, "\x00\ufeff")
	}
	return string(line)
}

// trimEnd is not part of cleanLine, because a container engine can split a line after a space, which must then stay.
func trimEnd(line string) string {
	if line != "" && line[len(line)-1] <= ' ' {
		return strings.TrimRight(line, " \t\r\x1a")
	}
	return line
}

// repairEncoding takes a line that is not valid UTF-8. If it has any valid character beyond ASCII, it is damaged UTF-8, as when
// it was cut inside a character. Otherwise it is taken for Windows-1252.
func repairEncoding(line []byte) []byte {
	if bytes.ContainsFunc(line, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }) {
		return bytes.ToValidUTF8(line, []byte("\ufffd"))
	}
	line, _ = charmap.Windows1252.NewDecoder().Bytes(line)
	return line
}

func explainReadError(err error) error {
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("it has a line of over %d MiB, which no Solr log has", maxLineBytes>>20)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, gzip.ErrChecksum):
		return errors.New("its gzip data is cut short or damaged; copy the file again to get the rest")
	}
	return err
}
