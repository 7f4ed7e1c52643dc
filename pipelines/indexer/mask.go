package indexer

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/klauspost/compress/gzip"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/rabbitmq"
	"helioscope/pipelines/store"
)

// reject sets a body aside. Whatever it is, it is kept without the secrets that an event would lose.
func (c *collector) reject(reason string, body []byte) {
	const rejectBytes = 1000
	mask := maskUnpacked
	if isGzip(body) {
		mask = maskGzip
	}
	kept, isWhole := mask(body)
	reason = maskReason(reason, body, kept)
	if !isWhole {
		reason += "; what could not be unpacked is left out, as it cannot be masked"
	}
	c.batch.Rejects = append(c.batch.Rejects, store.NewReject(c.batch.Via, reason, kept))
	c.size += rejectBytes + len(body)
}

var wrappedBody = regexp.MustCompile(`"body_base64"\s*:\s*"([A-Za-z0-9+/]*)`)

// rejectRecord keeps a record or, where Logstash has wrapped something that it could not read, what it wrapped.
func (c *collector) rejectRecord(reason string, raw []byte) {
	var wrapped struct {
		Reason string
		Body   []byte `json:"body_base64"`
	}
	encoded := wrappedBody.FindSubmatch(raw)
	switch {
	case encoded == nil:
		c.reject(reason, bytes.Clone(raw))
	case json.Unmarshal(raw, &wrapped) == nil && wrapped.Body != nil:
		c.reject(reason+": "+wrapped.Reason, wrapped.Body)
	default:
		// Only the start of a record that is too large gets here, and so the error is expected.
		start, _ := base64.RawStdEncoding.AppendDecode(nil, encoded[1])
		c.reject(reason, start)
	}
}

var quotation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"?|'[^']*'?`)

// maskReason also hides any quotation in a reason that comes from a masked place in the body. Masking the reason
// alone is not enough, because a quotation may be cut so that its secret cannot be recognised.
func maskReason(reason string, body, kept []byte) string {
	if !bytes.Equal(body, kept) {
		reason = quotation.ReplaceAllStringFunc(reason, func(quoted string) string {
			text, err := strconv.Unquote(quoted)
			if err != nil {
				text = quoted[1:max(1, len(quoted)-1)]
			}
			if bytes.Contains(kept, []byte(text)) {
				return quoted
			}
			return strconv.Quote(enrich.Masked)
		})
	}
	return enrich.Mask(reason)
}

// packedStarts are the first bytes of gzip, zlib, zstd, zip, bzip2, xz, LZ4 and Snappy.
var packedStarts = []string{
	"\x1f\x8b", "\x78\x01", "\x78\x9c", "\x78\xda", "\x28\xb5\x2f\xfd", "PK\x03\x04",
	"BZh", "\xfd7zXZ", "\x04\x22\x4d\x18", "\xff\x06\x00\x00sNaPpY",
}

// maskUnpacked returns a body as it came if it has no secret. Packed bytes in it are left out, as they cannot be read.
func maskUnpacked(body []byte) (kept []byte, isWhole bool) {
	if slices.ContainsFunc(packedStarts, func(start string) bool { return bytes.HasPrefix(body, []byte(start)) }) {
		return leftOut(body), false
	}
	packed := bytes.Index(body, []byte("\x1f\x8b\x08"))
	if packed >= 0 {
		return slices.Concat(enrich.MaskBody(body[:packed]), leftOut(body[packed:])), false
	}
	if slices.Contains(body, 0) {
		// In UTF-16, a zero stands between the letters.
		narrow := bytes.ReplaceAll(body, []byte{0}, nil)
		masked := enrich.MaskBody(narrow)
		if !bytes.Equal(masked, narrow) {
			return masked, true
		}
	}
	return enrich.MaskBody(body), true
}

// leftOut stands for dropped bytes. It is not JSON, so a replay cannot take what is left for the whole message.
// Its checksum keeps different rejects apart.
func leftOut(packed []byte) []byte {
	return fmt.Appendf(nil, "\n(left out: %d packed bytes with the checksum %08x)\n", len(packed), crc32.ChecksumIEEE(packed))
}

// maskGzip unpacks, masks and packs a body piece by piece, as it may unpack to far more than fits in memory.
func maskGzip(body []byte) (kept []byte, isWhole bool) {
	packed := bytes.NewReader(body)
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return leftOut(body), false
	}
	var out bytes.Buffer
	repacked := gzip.NewWriter(&out)
	content := pieceReader{from: io.LimitReader(unpacked, maxBodyBytes)}
	changed, isWhole := false, true
	for !content.ended && err == nil {
		var piece []byte
		piece, err = content.next()
		masked, isWholePiece := maskUnpacked(piece)
		changed = changed || !bytes.Equal(masked, piece)
		isWhole = isWhole && isWholePiece
		_, _ = repacked.Write(masked) // A buffer does not fail.
	}
	unread := body[len(body)-packed.Len():]
	if !changed && len(unread) == 0 {
		return body, true
	}
	if err != nil || len(unread) > 0 {
		isWhole = false
		_, _ = repacked.Write(leftOut(unread))
	}
	_ = repacked.Close()
	return out.Bytes(), isWhole
}

// pieceReader cuts a text into pieces that fit in a message, and that can be masked each on its own.
type pieceReader struct {
	from  io.Reader
	held  []byte
	ended bool
}

// next returns what it has read with an error too.
func (r *pieceReader) next() ([]byte, error) {
	buffer := bytes.NewBuffer(r.held)
	_, err := buffer.ReadFrom(io.LimitReader(r.from, int64(rabbitmq.MaxMessageBytes-len(r.held))))
	piece := buffer.Bytes()
	if err != nil || len(piece) < rabbitmq.MaxMessageBytes {
		r.ended = true
		return piece, err
	}
	cut := safeCut(piece)
	r.held = bytes.Clone(piece[cut:])
	return piece[:cut], nil
}

// safeCut returns a position in a piece's second half that separates no secret from its name: between two records if it can.
func safeCut(piece []byte) int {
	half := len(piece) / 2
	for _, between := range []string{"}\n{", "},{", "},\n{"} {
		at := bytes.LastIndex(piece[half:], []byte(between))
		if at >= 0 {
			return half + at + len(between) - 1
		}
	}
	const reach, step, tries = 8 << 10, 211, 64
	cut := len(piece) - reach
	for range tries {
		before, after := string(piece[cut-reach:cut]), string(piece[cut:cut+reach])
		if enrich.Mask(before)+enrich.Mask(after) == enrich.Mask(before+after) {
			break
		}
		cut -= step
	}
	return cut
}
