// Package store keeps logs and samples in dated SolrCloud collections, and reads them back.
package store

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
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
	// HardLimit makes writes wait while what retention may not delete is over MaxSize.
	HardLimit bool `json:"hard_limit"`
	// OwnDisk says that the store is the meta node's own Solr. Writes then wait while its disk is nearly full.
	OwnDisk bool `json:"own_disk"`
	// Unordered says that messages can overtake each other on their way in: through Logstash, or several indexers.
	Unordered bool `json:"unordered"`
}

// ErrUnavailable is wrapped by the error of a read that could not see all of the data that it asked for.
var ErrUnavailable = errors.New("the store is not ready")

// layoutMaxAge is less than the time that Solr takes to restart, so a search never meets a recovery unawares.
const layoutMaxAge = time.Second

// Store is a client of the store. It is safe for concurrent use, and any number of them can share a store.
type Store struct {
	// Now is the clock that routing and retention go by.
	Now func() time.Time

	config Config
	solr   *solrapi.Client
	// slots has one element for each query under way, in a store that people search.
	slots chan struct{}

	mu         sync.Mutex
	layout     layout
	layoutRead time.Time
	// overflowed remembers for a while whether the overflow has events of a partition's day.
	overflowed map[[2]Partition]overflowCheck
	room       room

	// changing is held while collections and aliases change.
	changing sync.Mutex
	// emptySince is when a collection was first seen with no cores.
	emptySince map[string]time.Time
	// loadTried is when Solr was last asked to load a damaged collection again.
	loadTried map[string]time.Time
}

// Open returns a client. It does not connect.
func Open(config Config) (*Store, error) {
	access, err := solrapi.ReadAccess(config.Username, config.PasswordFile, config.CAFile)
	if err != nil {
		return nil, fmt.Errorf("store.password_file or store.ca_file: %w", err)
	}
	solr := access.Client(config.URLs...)
	return &Store{
		Now: time.Now, config: config, solr: solr,
		overflowed: map[[2]Partition]overflowCheck{}, emptySince: map[string]time.Time{}, loadTried: map[string]time.Time{},
	}, nil
}

// MaxDisorder is how long a message can trail a later one that took another way to the store: an indexer gives its
// messages back after 30 s of failures, and Logstash waits up to 60 s between tries.
const MaxDisorder = 90 * time.Second

// Disorder is MaxDisorder, or 0 for a store whose messages come in order.
func (s *Store) Disorder() time.Duration {
	if s.config.Unordered {
		return MaxDisorder
	}
	return 0
}

// Solr is the client underneath, for Banana's proxy.
func (s *Store) Solr() *solrapi.Client { return s.solr }

func (s *Store) currentLayout(ctx context.Context) (layout, error) {
	s.mu.Lock()
	known, fresh := s.layout, time.Since(s.layoutRead) < layoutMaxAge
	s.mu.Unlock()
	if fresh {
		return known, nil
	}
	return s.readLayout(ctx)
}

// lastLayout is the layout as it was last read, however long ago.
func (s *Store) lastLayout() layout {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.layout
}

func (s *Store) readLayout(ctx context.Context) (layout, error) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	asked := time.Now()
	state, err := s.solr.ProbedState(ctx)
	if err != nil {
		return layout{}, unavailable(err)
	}
	read := layout{state}
	if err := read.checkFormat(); err != nil {
		return layout{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if asked.After(s.layoutRead) {
		s.layout, s.layoutRead = read, asked
	}
	return read, nil
}

// unavailable marks an error as the store's, unless it is Solr's verdict on the request.
func unavailable(err error) error {
	switch solrapi.StatusOf(err) {
	case http.StatusBadRequest:
		return err
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%w: it refuses our credentials; check store.username and store.password_file", ErrUnavailable)
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// requireServing fails for a collection that would answer with a part of its data, or none: while Solr replays
// its update log after a crash, it finds nothing and reports no error.
func (l layout) requireServing(collections ...string) error {
	for _, name := range collections {
		if l.isDamaged(name) {
			return fmt.Errorf("%w: %s", ErrUnavailable, Damaged{Part: name, Reason: l.Collections[name].LoadFailure()}.Advice())
		}
		if l.Health(name) == solrapi.Down {
			return fmt.Errorf("%w: %s is still recovering, or its node is down; try again shortly. If its files are gone for good, run `%s`",
				ErrUnavailable, name, setAsideCommand(name))
		}
	}
	return nil
}

// Collections returns the collections to read for a span of time, all of them able to serve. There may be none.
// A damaged one is an error, unless the context is from AllowUnread.
func (s *Store) Collections(ctx context.Context, family Family, span timerange.Range) ([]string, error) {
	partitions, err := s.readable(ctx, family, span)
	return namesOf(partitions), err
}

// readable is Collections as partitions, oldest first.
func (s *Store) readable(ctx context.Context, family Family, span timerange.Range) ([]Partition, error) {
	l, err := s.currentLayout(ctx)
	if err != nil {
		return nil, err
	}
	if len(l.inAlias(family)) == 0 {
		return nil, fmt.Errorf("%w: no indexer has set it up yet; see `helio status`", ErrUnavailable)
	}
	partitions := slices.DeleteFunc(l.partitions(family), func(p Partition) bool { return !l.isOpen(p) || !p.mayHold(span) })
	partitions = slices.DeleteFunc(partitions, func(p Partition) bool { return l.isDamaged(p.Name()) && noteUnread(ctx, p.Name()) })
	return partitions, l.requireServing(namesOf(partitions)...)
}
