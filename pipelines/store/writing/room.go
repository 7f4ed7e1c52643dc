package writing

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"helioscope/pipelines/store"
)

// ErrNoRoom is wrapped by the error of a write that has to wait for disk space. Reading goes on.
var ErrNoRoom = fmt.Errorf("%w: it has no room", store.ErrUnavailable)

// room is what is known of the store's disk.
type room struct {
	total, free uint64
	measured    time.Time
	// kept is the bytes that retention may not delete.
	kept uint64
}

// reserve is the space that the store leaves on a disk, for its own merges and for the broker, which takes the backlog.
func reserve(diskSize uint64) uint64 { return min(diskSize/20, 1<<30) }

// check says why writes must wait, if they must. When other programs fill the disk, logs are not deleted to make up for it.
func (r room) check(config store.Config) error {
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

// writableLayout returns the layout for a write. It fails while there is no room.
func (w *Writer) writableLayout(ctx context.Context) (store.Layout, error) {
	l, err := w.Store.Layout(ctx)
	if err != nil {
		return store.Layout{}, err
	}
	if err := w.checkRoom(ctx); err != nil {
		return store.Layout{}, err
	}
	return w.Catalog.RetryDamaged(ctx, l)
}

func (w *Writer) checkRoom(ctx context.Context) error {
	w.mu.Lock()
	known := w.room
	w.mu.Unlock()
	if !w.Store.Config.OwnDisk || time.Since(known.measured) < store.LayoutMaxAge {
		return known.check(w.Store.Config)
	}
	total, free, err := w.Store.Solr.DiskSpace(ctx)
	if err != nil {
		return store.Unavailable(err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.room = room{total: total, free: free, measured: time.Now(), kept: w.room.kept}
	return w.room.check(w.Store.Config)
}

// measureKept adds up what retention may not delete. A size that cannot be read just now counts as nothing.
func (w *Writer) measureKept(ctx context.Context, l store.Layout) {
	if !w.Store.Config.HardLimit {
		return
	}
	var kept uint64
	for _, partition := range l.Sized() {
		if partition.Day.IsZero() || partition.IsFresh(time.Now()) {
			size, _ := w.Catalog.Size(ctx, l, partition)
			kept += size
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.room.kept = kept
}
