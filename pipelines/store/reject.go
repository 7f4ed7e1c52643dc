package store

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
)

// Reject is a message, or one record of it, that could not be indexed.
type Reject struct {
	// ID comes from the body, so a redelivery does not add another.
	ID       string    `json:"id"`
	Received time.Time `json:"received"`
	Via      string    `json:"via"`
	Reason   string    `json:"reason"`
	Size     int       `json:"size"`
	Preview  string    `json:"preview"`
	Body     []byte    `json:"body,omitempty"`
}

// NewReject returns the reject of a body, which the caller must not change afterwards.
func NewReject(via, reason string, body []byte) Reject {
	const previewBytes = 200
	sum := sha256.Sum256(body)
	return Reject{
		ID: fmt.Sprintf("%x", sum[:8]), Via: via, Reason: fmt.Sprintf("%.1000s", reason), Size: len(body), Body: body,
		Preview: strings.ToValidUTF8(string(body[:min(len(body), previewBytes)]), "\ufffd"),
	}
}
