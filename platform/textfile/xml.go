package textfile

import (
	"encoding/xml"
	"io"
	"strings"
)

// NewXMLDecoder reads XML whatever encoding it declares. The text is taken as Decode returns it, and bytes that are not
// UTF-8 are replaced, so it suits a caller that looks for ASCII names.
func NewXMLDecoder(content []byte) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(Decode(content), "\ufffd")))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}
