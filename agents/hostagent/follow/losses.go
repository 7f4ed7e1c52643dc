package follow

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/event"
)

// LossLogger is the logger of the events that name the files which rotation took before they were read.
const LossLogger = "helio.rotation"

// maxUnwatched is how long the files can go without a look before one could have come and gone unseen.
const maxUnwatched = 4 * pollInterval

// sighting is some content that a file was seen to have. It is known by its first bytes, under any name and in a copy.
type sighting struct {
	Path      string    `json:"path"`
	Head      uint32    `json:"head"`
	HeadBytes int64     `json:"head_bytes"`
	Size      int64     `json:"size"`
	Read      int64     `json:"read"`
	Modified  time.Time `json:"modified"`
}

func (f *file) sighting() sighting {
	head := f.head
	if int64(len(head)) < min(f.info.Size(), headBytes) {
		head = f.start(headBytes)
	}
	return sighting{
		Path: f.path, Head: crc32.ChecksumIEEE(head), HeadBytes: int64(len(head)),
		Size: f.info.Size(), Read: f.offset, Modified: f.info.ModTime(),
	}
}

func (s sighting) isStartOf(f *file) bool {
	return f.startsAs(place{Head: s.Head, HeadBytes: s.HeadBytes})
}

// isKeptIn tells whether a file has the content, with all of it that is unread.
func (s sighting) isKeptIn(f *file) bool {
	return s.isStartOf(f) && (s.Read >= s.Size || f.info.Size() >= s.Size)
}

// lookout notices what rotation takes before it has been read.
type lookout struct {
	logs []Log
	// seen is oldest first.
	seen    []sighting
	lastAt  time.Time
	wasAway bool
}

// newLookout goes on from a state. One that has only places was written before sightings were kept.
func newLookout(logs []Log, s state) lookout {
	l := lookout{logs: logs, seen: s.Seen}
	if s.Seen == nil {
		for _, p := range s.Files {
			l.seen = append(l.seen, sighting{Path: p.Path, Head: p.Head, HeadBytes: p.HeadBytes, Size: p.Offset, Read: p.Offset})
		}
	}
	return l
}

func (l *lookout) noteTime(now time.Time) {
	l.wasAway = l.wasAway || now.Sub(l.lastAt) > maxUnwatched
	l.lastAt = now
}

// remember replaces what has been seen by the files that are open.
func (l *lookout) remember(open []*file) {
	l.seen = make([]sighting, len(open))
	for i, f := range open {
		l.seen[i] = f.sighting()
	}
}

// watch notes what the files have gained, while nothing is being read.
func (l *lookout) watch(now time.Time) {
	l.noteTime(now)
	for _, log := range l.logs {
		visitFiles(log, func(f *file) {
			current := f.sighting()
			at := slices.IndexFunc(l.seen, func(s sighting) bool { return s.belongsTo(log) && s.HeadBytes > 0 && s.isStartOf(f) })
			switch {
			case at < 0 && current.Size > 0:
				l.seen = append(l.seen, current)
			case at >= 0 && current.Size > l.seen[at].Size:
				current.Read = l.seen[at].Read
				l.seen[at] = current
			}
		})
	}
}

func (s sighting) belongsTo(log Log) bool {
	matches, _ := filepath.Match(filepath.Clean(log.Pattern), filepath.Clean(s.Path)) // A pattern that is wrong matches nothing.
	return matches
}

// visitFiles opens each of a log's files for a moment.
func visitFiles(log Log, visit func(*file)) {
	paths, _ := filepath.Glob(log.Pattern) // A pattern that is wrong matches nothing.
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || strings.HasSuffix(path, ".gz") {
			continue
		}
		f, err := openFile(path, log, nil)
		if err != nil {
			continue
		}
		visit(f)
		_ = f.handle.Close()
	}
}

// loss is content that is gone, and may not have been read to its end.
type loss struct {
	log Log
	sighting
}

// losses compares what was seen with the files as they are now. open has those that can still be read, with or without a name.
func (l *lookout) losses(now time.Time, open []*file) (lost []loss) {
	l.noteTime(now)
	wasAway := l.wasAway
	l.wasAway = false
	judged := make([]bool, len(l.seen))
	for _, log := range l.logs {
		isNewest := true
		for i, s := range slices.Backward(l.seen) {
			if judged[i] || s.HeadBytes == 0 || !s.belongsTo(log) {
				continue
			}
			judged[i] = true
			unreadIsGone := s.Read < s.Size && !slices.ContainsFunc(open, s.isKeptIn) && !s.hasName(log)
			// Rotation deletes the oldest first. So while the newest that was seen is there, so is all that followed it.
			if unreadIsGone || wasAway && isNewest && !s.hasName(log) && s.hasSuccessor(log) {
				lost = append(lost, loss{log, s})
			}
			isNewest = false
		}
	}
	slices.Reverse(lost)
	return lost
}

// hasName tells whether one of a log's files has the content. It looks twice, as one look can miss a file that is being renamed.
func (s sighting) hasName(log Log) (found bool) {
	for tries := 0; tries < 2 && !found; tries++ {
		visitFiles(log, func(f *file) { found = found || s.isKeptIn(f) })
	}
	return found
}

// hasSuccessor tells rotation from the tidying away of a log that is no longer written.
func (s sighting) hasSuccessor(log Log) (found bool) {
	visitFiles(log, func(f *file) { found = found || !f.info.ModTime().Before(s.Modified) })
	return found
}

// notice is the event that follows the gap.
func (l loss) notice(now time.Time) *event.Event {
	what := "Lines that were logged after it was last read may be lost, with any file that came and went since."
	if l.Read < l.Size {
		what = fmt.Sprintf("At least %d bytes of it were not read, and are lost.", l.Size-l.Read)
	}
	return &event.Event{
		Time: now.UTC().Truncate(time.Millisecond), Source: "other", Level: "WARN", Logger: LossLogger,
		Message: fmt.Sprintf("%s was deleted, emptied or packed while the agent was stopped or behind. %s "+
			"If there is a copy, `helio logs import` adds it.", strings.ToValidUTF8(l.Path, "\ufffd"), what),
	}
}
