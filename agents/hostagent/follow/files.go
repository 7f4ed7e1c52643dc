package follow

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"helioscope/pipelines/event"
	"helioscope/pipelines/parse"
)

// files are those that the logs' patterns match, each known by its inode and its first bytes and not by its name.
type files struct {
	logs []Log
	emit func(Log, *event.Event)
	// lose is told of each file that is gone before it was read.
	lose    func(loss)
	lookout lookout
	open    []*file
	// remembered has the places of the last run, for a few looks: one can miss a file that is being renamed.
	remembered []place
	looks      int
	complaints map[string]bool
}

// read reads the oldest file first, until full. moved says that the places have changed.
func (all *files) read(now time.Time, full func() bool) (moved, more bool) {
	before := all.places()
	all.look(now)
	for _, lost := range all.lookout.losses(now, all.open) {
		all.lose(lost)
	}
	for _, f := range all.open {
		more = f.read(now, full)
		if more {
			break
		}
	}
	all.open = slices.DeleteFunc(all.open, func(f *file) bool {
		if f.gone && f.drained(now) {
			_ = f.handle.Close()
			return true
		}
		return false
	})
	all.lookout.remember(all.open)
	return len(before) != len(all.open) || !slices.Equal(before, all.places()), more
}

func (all *files) places() []place {
	places := make([]place, len(all.open))
	for i, f := range all.open {
		places[i] = f.place()
	}
	return places
}

func inodeOf(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// look notices the files that have come, gone, been renamed or been emptied.
func (all *files) look(now time.Time) {
	var emptied []original
	for _, f := range all.open {
		f.gone = true
		if f.refresh() != nil || !f.isStill(f.place()) {
			emptied = append(emptied, original{f.place(), f.reader})
			f.seek(0)
		}
	}
	var fresh []*file
	for _, log := range all.logs {
		paths, _ := filepath.Glob(log.Pattern) // A pattern that is wrong matches nothing.
		for _, path := range paths {
			info, err := os.Stat(path)
			if err != nil || !info.Mode().IsRegular() || strings.HasSuffix(path, ".gz") {
				continue
			}
			isIt := func(f *file) bool { return os.SameFile(f.info, info) }
			at := slices.IndexFunc(all.open, isIt)
			if at >= 0 {
				all.open[at].path, all.open[at].gone = path, false
			} else if f, err := openFile(path, log, all.emit); err != nil {
				all.complain(path, err)
			} else if slices.ContainsFunc(all.open, func(other *file) bool { return os.SameFile(other.info, f.info) }) || slices.ContainsFunc(fresh, isIt) {
				// It was renamed just now.
				_ = f.handle.Close()
			} else {
				fresh = append(fresh, f)
			}
		}
	}
	all.admit(fresh, emptied, now)
	slices.SortStableFunc(all.open, func(a, b *file) int { return a.info.ModTime().Compare(b.info.ModTime()) })
}

// original is a file that has been cut to nothing, as it was before. logrotate makes a copy of it first.
type original struct {
	place
	// reader may have an event open. It is nil for a file of the last run.
	reader *parse.Reader
}

// admit starts each new file where it was left, or where the file was left that it is a copy of.
func (all *files) admit(fresh []*file, emptied []original, now time.Time) {
	var unknown []*file
	for _, f := range fresh {
		at := slices.IndexFunc(all.remembered, func(p place) bool { return p.Inode == inodeOf(f.info) && f.isStill(p) })
		if at >= 0 {
			f.seek(all.remembered[at].Offset)
			all.open, all.remembered = append(all.open, f), slices.Delete(all.remembered, at, at+1)
		} else {
			unknown = append(unknown, f)
		}
	}
	all.looks++
	all.remembered = slices.DeleteFunc(all.remembered, func(p place) bool {
		wasEmptied := slices.ContainsFunc(unknown, func(f *file) bool { return p.Inode == inodeOf(f.info) })
		if wasEmptied {
			emptied = append(emptied, original{place: p})
		}
		return wasEmptied || all.looks > 2
	})
	others := slices.Concat(all.open, unknown)
	for _, f := range unknown {
		at := slices.IndexFunc(emptied, func(o original) bool { return f.isNamedAfter(o.Path) && o.HeadBytes > 0 && f.startsAs(o.place) })
		if at >= 0 {
			f.seek(min(emptied[at].Offset, f.info.Size()))
			if f.offset < f.info.Size() {
				emptied = slices.Delete(emptied, at, at+1)
			}
		} else if f.info.Size() == 0 || slices.ContainsFunc(others, func(other *file) bool { return f.isFreshCopyOf(other, now) }) {
			_ = f.handle.Close()
			continue
		}
		all.open = append(all.open, f)
	}
	// No copy has these events.
	for _, o := range emptied {
		if o.reader != nil {
			_ = o.reader.Flush() // Our emit does not fail.
		}
	}
}

func (all *files) complain(path string, err error) {
	if !all.complaints[path] && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("a log cannot be read; run the agent as the user who owns it", "error", err)
		if all.complaints == nil {
			all.complaints = map[string]bool{}
		}
		all.complaints[path] = true
	}
}

func (all *files) close() {
	for _, f := range all.open {
		_ = f.handle.Close()
	}
}
