package parse

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/event"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is one input.
type File struct {
	// Path is as the user would write it, and Name labels the events.
	Path, Name string
	// Size is 0 for a pipe.
	Size int64
	// InFolder says that nobody named it, so it need not be a log.
	InFolder bool

	modified time.Time
	failure  error
}

// Set is a log and what has been rotated out of it, oldest first.
type Set []File

var rotationMark = regexp.MustCompile(`\.gz$|\.\d+(?:\.current)?(?:\.gz)?$|[-_.]?\d{4}[-_]?\d\d[-_]?\d\d(?:[-_T]\d+)*`)

// Unrotated is the path that a log had before it was rotated.
func Unrotated(path string) string {
	return filepath.Join(filepath.Dir(path), rotationMark.ReplaceAllString(filepath.Base(path), ""))
}

// Find lists the files of paths, with those in folders at any depth. A file that is named twice is listed once.
// A path that cannot be read is listed too, and fails when it is read.
func Find(paths []string, zone *time.Location) (sets []Set) {
	seen, places, named, alike := map[string]bool{}, map[string]int{}, map[string]bool{}, false
	add := func(file File) {
		identity, err := filepath.EvalSymlinks(file.Path)
		if err == nil {
			identity, _ = filepath.Abs(identity)
			if seen[identity] {
				return
			}
			seen[identity] = true
		}
		stem := Unrotated(file.Path)
		alike, named[file.Name] = alike || named[file.Name], true
		_, known := places[stem]
		if !known {
			places[stem], sets = len(sets), append(sets, nil)
		}
		sets[places[stem]] = append(sets[places[stem]], file)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == Stdin || err != nil || !info.IsDir() {
			add(describe(path, filepath.Base(path)))
			continue
		}
		// With the slash, a link to a folder is followed.
		_ = filepath.WalkDir(path+string(filepath.Separator), func(inner string, entry fs.DirEntry, err error) error {
			name, _ := filepath.Rel(path, inner)
			file := describe(inner, name)
			if err != nil {
				add(File{Path: inner, Name: name, failure: errors.Unwrap(err)})
			} else if strings.HasPrefix(entry.Name(), ".") && name != "." && entry.IsDir() {
				return filepath.SkipDir
			} else if file.InFolder = true; !file.modified.IsZero() {
				add(file)
			}
			return nil
		})
	}
	for _, set := range sets {
		set.sort(zone)
		// Each node's folder has a solr.log.
		for i := 0; alike && i < len(set); i++ {
			set[i].Name = set[i].Path
		}
	}
	return sets
}

func describe(path, name string) File {
	file := File{Path: path, Name: name}
	info, err := os.Stat(path)
	if path != Stdin && err == nil && info.Mode().IsRegular() {
		file.Size, file.modified = info.Size(), info.ModTime()
	}
	return file
}

var rotationNumber = regexp.MustCompile(`\.(\d{1,6})(?:\.gz)?$`)

// sort goes by the first events, as Log4j 1 gives the newest file the lowest number and Log4j 2 the highest.
func (s Set) sort(zone *time.Location) {
	if len(s) < 2 {
		return
	}
	starts, doubtful := map[string]time.Time{}, false
	for _, file := range s {
		if !file.modified.IsZero() {
			_, _ = file.read(Options{Zone: zone, WithoutIDs: true}, nil, func(e *event.Event) error {
				starts[file.Path] = e.Time
				_, offset := e.Time.In(zone).Zone()
				earlier, later := meanings(stamp{local, e.Time.UnixMilli() + 1000*int64(offset)}, zone)
				doubtful = doubtful || !earlier.Equal(later)
				return io.EOF
			})
		}
	}
	slices.SortStableFunc(s, func(a, b File) int { return starts[a.Path].Compare(starts[b.Path]) })
	if !doubtful {
		return
	}
	// One starts in the hour that occurs twice, so the numbers decide, in the direction that the set's ends show.
	numberOf := func(file File) int {
		match := rotationNumber.FindStringSubmatch(file.Path)
		if match != nil {
			return number(match[1])
		}
		return -1
	}
	numbered := slices.DeleteFunc(slices.Clone(s), func(file File) bool { return numberOf(file) < 0 })
	rest := slices.DeleteFunc(slices.Clone(s), func(file File) bool { return numberOf(file) >= 0 })
	slices.SortFunc(numbered, func(a, b File) int { return cmp.Compare(numberOf(a), numberOf(b)) })
	if len(numbered) > 0 && starts[numbered[0].Path].After(starts[numbered[len(numbered)-1].Path]) {
		slices.Reverse(numbered)
	}
	copy(s, append(numbered, rest...))
}

// Progress is told of the bytes that are read from disk, by any number of goroutines.
type Progress func(bytes int)

type countedReader struct {
	io.Reader
	progress Progress
}

func (r countedReader) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	r.progress(n)
	return n, err
}

func (f File) read(options Options, progress Progress, emit Emit) (Summary, error) {
	opened, err := os.Stdin, f.failure
	if f.Path != Stdin && err == nil {
		opened, err = os.Open(f.Path)
		if errors.Is(err, fs.ErrNotExist) {
			return Summary{}, errors.New("there is no such file; check the path")
		} else if err != nil {
			return Summary{}, errors.Unwrap(err)
		}
		defer opened.Close()
	}
	if err != nil {
		return Summary{}, err
	}
	info, err := opened.Stat()
	if err == nil && info.Mode().IsRegular() {
		options.Modified = info.ModTime()
		options.Reopen = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(opened, 0, info.Size())), nil }
	}
	options.File = f.Name
	if progress == nil {
		return Read(opened, options, emit)
	}
	return Read(countedReader{opened, progress}, options, emit)
}

// Source reads one file.
type Source func(Emit) (Summary, error)

// Each passes the set's files to visit in turn, until that returns an error.
func (s Set) Each(options Options, progress Progress, visit func(File, Source) error) error {
	for _, file := range s {
		if err := visit(file, func(emit Emit) (Summary, error) {
			return file.read(options, progress, func(e *event.Event) error {
				options.after = e.Time
				return emit(e)
			})
		}); err != nil {
			return err
		}
	}
	return nil
}
