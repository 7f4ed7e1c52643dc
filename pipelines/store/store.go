// Package store says how logs and samples are laid out in SolrCloud: the schemas, the dated partitions, and a client
// that knows which of them can serve. The packages reading, writing and retention below it do the work, and the
// package ledger accounts for every numbered event.
package store

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"helioscope/platform/solrapi"
)

// Config says where the store is and how it is laid out.
type Config struct {
	URLs          []string `json:"urls"`
	Username      string   `json:"username,omitempty"`
	PasswordFile  string   `json:"password_file,omitempty"`
	CAFile        string   `json:"ca_file,omitempty"`
	Shards        int      `json:"shards"`
	Replicas      int      `json:"replicas"`
	RetentionDays int      `json:"retention_days"`
	MaxSize       uint64   `json:"max_size"`
	// HardLimit makes writes wait while the data that retention may not delete is larger than MaxSize.
	HardLimit bool `json:"hard_limit"`
	// OwnDisk says that the store is the meta node's own Solr. Writes then wait while its disk is nearly full.
	OwnDisk bool `json:"own_disk"`
	// Unordered says that messages can overtake each other on their way in: through Logstash, or several indexers.
	Unordered bool `json:"unordered"`
}

// MaxDisorder is how long a message can trail a later one that took another way to the store: an indexer gives its
// messages back after 30 s of failures, and Logstash waits up to 60 s between tries.
const MaxDisorder = 90 * time.Second

// Disorder is MaxDisorder, or 0 for a store whose messages come in order.
func (c Config) Disorder() time.Duration {
	if c.Unordered {
		return MaxDisorder
	}
	return 0
}

// ErrUnavailable is wrapped by the error of a call that failed because of the store's state, and may work later.
var ErrUnavailable = errors.New("the store is not ready")

// Unavailable wraps an error of Solr's in ErrUnavailable, unless Solr has found fault with the request itself.
func Unavailable(err error) error {
	if err == nil {
		return nil
	}
	switch solrapi.StatusOf(err) {
	case http.StatusBadRequest:
		return err
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%w: it refuses our credentials; check store.username and store.password_file", ErrUnavailable)
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}
