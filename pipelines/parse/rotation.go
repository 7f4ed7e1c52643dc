package parse

import (
	"cmp"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"helioscope/pipelines/event"
)

var rotationMark = regexp.MustCompile(`\.gz$|\.\d+(?:\.current)?(?:\.gz)?$|[-_.]?\d{4}[-_]?\d\d[-_]?\d\d(?:[-_T]\d+)*`)

// Unrotated returns the path that a log had before it was rotated.
func Unrotated(path string) string {
	return filepath.Join(filepath.Dir(path), rotationMark.ReplaceAllString(filepath.Base(path), ""))
}

var rotationNumber = regexp.MustCompile(`\.(\d{1,6})(?:\.gz)?$`)

// sort orders the files by their first events. Their numbers would not do, because Log4j 1 gives the newest file the lowest
// number and Log4j 2 the highest.
func (s Set) sort(zone *time.Location) {
	if len(s) < 2 {
		return
	}
	starts, ambiguous := map[string]time.Time{}, false
	for _, file := range s {
		if file.regular {
			_, _ = file.read(Options{Zone: zone, WithoutIDs: true}, nil, func(e *event.Event) error {
				starts[file.Path] = e.Time
				_, offset := e.Time.In(zone).Zone()
				earlier, later := possibleTimes(stamp{local, e.Time.UnixMilli() + 1000*int64(offset)}, zone)
				ambiguous = ambiguous || !earlier.Equal(later)
				return io.EOF
			})
		}
	}
	slices.SortStableFunc(s, func(a, b File) int { return starts[a.Path].Compare(starts[b.Path]) })
	if !ambiguous {
		return
	}
	// A file starts in the hour that occurs twice, so the numbers must decide. The first and the last show their direction.
	numberOf := func(file File) int {
		match := rotationNumber.FindStringSubmatch(file.Path)
		if match == nil {
			return -1
		}
		return number(match[1])
	}
	numbered := slices.DeleteFunc(slices.Clone(s), func(file File) bool { return numberOf(file) < 0 })
	rest := slices.DeleteFunc(slices.Clone(s), func(file File) bool { return numberOf(file) >= 0 })
	slices.SortFunc(numbered, func(a, b File) int { return cmp.Compare(numberOf(a), numberOf(b)) })
	if len(numbered) > 0 && starts[numbered[0].Path].After(starts[numbered[len(numbered)-1].Path]) {
		slices.Reverse(numbered)
	}
	copy(s, append(numbered, rest...))
}
