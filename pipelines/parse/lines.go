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

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLineBytes bounds memory on a file that has no line ends.
const maxLineBytes = 64 << 20

// scanLines reads a file as UTF-8 lines, however it was packed, encoded or ended.
func scanLines(file io.Reader, splitter *lineSplitter) (*bufio.Scanner, error) {
	in := bufio.NewReader(file)
	head, _ := in.Peek(2)
	if bytes.Equal(head, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("its gzip header is damaged: %w", err)
		}
		in = bufio.NewReader(unpacked)
	}
	lines := bufio.NewScanner(decodeUTF16(in))
	lines.Buffer(make([]byte, 128<<10), maxLineBytes)
	lines.Split(splitter.split)
	return lines, nil
}

// decodeUTF16 knows UTF-16 by its byte order mark, or by the zero bytes in text that starts as ASCII.
func decodeUTF16(in *bufio.Reader) io.Reader {
	head, _ := in.Peek(4)
	switch {
	case len(head) < 4:
		return in
	case head[0] == 0xff && head[1] == 0xfe, head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return transform.NewReader(in, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	case head[0] == 0xfe && head[1] == 0xff, head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return transform.NewReader(in, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	}
	return in
}

// maxCRs is how many CRs can belong to one LF. Each careless conversion to Windows adds one.
const maxCRs = 4

// lineSplitter ends a line at LF, at CR, or at CRs and an LF.
type lineSplitter struct {
	// searched keeps a long line that arrives in pieces from being searched again with each piece.
	searched int
	// unended says that the last line had no line end.
	unended bool
}

func (s *lineSplitter) split(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	// A stretch at a time, so that a file with only CRs is not searched to its end for each line.
	for from := s.searched; from < len(data) && end == len(data); from += 1024 {
		stretch := data[from:min(from+1024, len(data))]
		found := bytes.IndexByte(stretch, '\n')
		if found >= 0 {
			end, stretch = from+found, stretch[:found]
		}
		if found := bytes.IndexByte(stretch, '\r'); found >= 0 {
			end = from + found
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
		line = mendEncoding(line)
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

// trimEnd is apart from cleanLine, as a space at the end of a part of a line belongs to that line.
func trimEnd(line string) string {
	if line != "" && line[len(line)-1] <= ' ' {
		return strings.TrimRight(line, " \t\r\x1a")
	}
	return line
}

// mendEncoding tells UTF-8 with some damage, such as a line that was cut in a character, from Windows-1252.
func mendEncoding(line []byte) []byte {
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
