package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"helioscope/pipelines/query"
)

// ErrNoSuchReject is the error for an id that names no reject.
var ErrNoSuchReject = errors.New("nothing rejected has that id; `helio logs rejected` lists them")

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

// NewReject keeps a body, which the caller must not change afterwards, with the reason for its rejection.
func NewReject(via, reason string, body []byte) Reject {
	const previewBytes = 200
	sum := sha256.Sum256(body)
	return Reject{
		ID: fmt.Sprintf("%x", sum[:8]), Via: via, Reason: fmt.Sprintf("%.1000s", reason), Size: len(body), Body: body,
		Preview: strings.ToValidUTF8(string(body[:min(len(body), previewBytes)]), "\ufffd"),
	}
}

func (r Reject) key() string { return r.ID }

func (s *Store) keepRejects(ctx context.Context, rejects []Reject) error {
	if len(rejects) == 0 {
		return nil
	}
	stamped := make([]Reject, len(rejects))
	for i, reject := range rejects {
		reject.Received = s.Now().UTC().Truncate(time.Millisecond)
		stamped[i] = reject
	}
	if err := put(ctx, s, rejectedCollection, stamped); err != nil {
		return fmt.Errorf("keep what was rejected: %w", err)
	}
	return nil
}

// Rejects is a page of the rejects, newest first and without their bodies.
type Rejects struct {
	Total   int64    `json:"total"`
	Rejects []Reject `json:"rejected"`
}

// ListRejects returns up to limit rejects, after the first offset.
func (s *Store) ListRejects(ctx context.Context, offset, limit int) (Rejects, error) {
	found, err := selectFrom[Reject](ctx, s, rejectedCollection, url.Values{
		"q": {"*:*"}, "sort": {"received desc"}, "start": {strconv.Itoa(offset)}, "rows": {strconv.Itoa(limit)}, "fl": {"id,received,via,reason,size,preview"},
	})
	return Rejects{Total: found.NumFound, Rejects: append([]Reject{}, found.Docs...)}, err
}

// Reject returns one reject with its body.
func (s *Store) Reject(ctx context.Context, id string) (Reject, error) {
	found, err := selectFrom[Reject](ctx, s, rejectedCollection, url.Values{"q": {"id:" + query.Quote(id)}})
	if err != nil {
		return Reject{}, err
	}
	if len(found.Docs) == 0 {
		return Reject{}, ErrNoSuchReject
	}
	return found.Docs[0], nil
}

// ForgetReject deletes a reject.
func (s *Store) ForgetReject(ctx context.Context, id string) error {
	return s.delete(ctx, rejectedCollection, []string{id})
}
