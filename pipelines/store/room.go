package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"helioscope/platform/solrapi"
)

// ErrNoRoom is wrapped by the error of a write that has to wait for disk space. Reading goes on.
var ErrNoRoom = fmt.Errorf("%w: it has no room", ErrUnavailable)

// room is what is known of the store's disk.
type room struct {
	total, free uint64
	measured    time.Time
	// kept is the bytes that retention may not delete.
	kept uint64
}

// reserve is the space that the store leaves on a disk, for its own merges and for the broker, which takes the backlog.
func reserve(diskSize uint64) uint64 { return min(diskSize/20, 1<<30) }

// check says why writes must wait, if they must. Space that others have taken is never won back by deleting logs.
func (r room) check(config Config) error {
	if r.free < reserve(r.total) {
		return fmt.Errorf("%w: its disk has under %s free, so new logs wait in the broker and on their nodes; free some space",
			ErrNoRoom, humanize.Bytes(reserve(r.total)))
	}
	if config.HardLimit && r.kept > config.MaxSize {
		return fmt.Errorf("%w: today's logs and fresh imports fill its share of the disk, %s, "+
			"so new logs wait in the broker and on their nodes; enlarge the disk or set store.max_size, and run `helio start`",
			ErrNoRoom, humanize.Bytes(config.MaxSize))
	}
	return nil
}

// writableLayout is the layout to write by. It fails while there is no room.
func (s *Store) writableLayout(ctx context.Context) (layout, error) {
	l, err := s.currentLayout(ctx)
	if err != nil {
		return layout{}, err
	}
	if err := s.checkRoom(ctx); err != nil {
		return layout{}, err
	}
	return s.loadDamagedAgain(ctx, l)
}

func (s *Store) checkRoom(ctx context.Context) error {
	s.mu.Lock()
	known := s.room
	s.mu.Unlock()
	if !s.config.OwnDisk || time.Since(known.measured) < layoutMaxAge {
		return known.check(s.config)
	}
	total, free, err := s.solr.DiskSpace(ctx)
	if err != nil {
		return unavailable(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.room = room{total: total, free: free, measured: time.Now(), kept: s.room.kept}
	return s.room.check(s.config)
}

// measureKept adds up what retention may not delete. A size that cannot be read just now counts as nothing.
func (s *Store) measureKept(ctx context.Context) {
	if !s.config.HardLimit {
		return
	}
	l := s.lastLayout()
	var kept uint64
	for _, partition := range l.counted() {
		if partition.Day.IsZero() || partition.isFresh(s.Now()) {
			size, _ := s.sizeOf(ctx, l, partition)
			kept += size
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.room.kept = kept
}

// counted lists the partitions that count towards the store's size. Solr cannot tell that of a damaged one.
func (l layout) counted() []Partition {
	undated := []Partition{l.inUse(Partition{Family: ledger}), l.inUse(Partition{Family: rejected})}
	return slices.Concat(l.sound(Logs), l.sound(Metrics), undated)
}

// sizeOf is the bytes of one copy of a partition's index, or 0 while it cannot serve.
func (s *Store) sizeOf(ctx context.Context, l layout, p Partition) (uint64, error) {
	if l.Health(p.Name()) == solrapi.Down {
		return 0, nil
	}
	size, err := s.solr.IndexSize(ctx, p.Name())
	return size, unavailable(err)
}
