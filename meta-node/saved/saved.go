// Package saved keeps what people save by name: searches, and Banana's dashboards. Each is one JSON file, so they can
// be read while the store is down, and backed up by copying a folder.
package saved

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"helioscope/platform/disk"
)

// The limits of a shelf.
const (
	MaxItems      = 1000
	MaxItemBytes  = 256 << 10
	MaxNameLength = 100
)

var (
	// ErrRefused is wrapped by the error for what cannot be saved as it is.
	ErrRefused = errors.New("it cannot be saved")
	// ErrNoSuchItem is the error for a name that nothing has.
	ErrNoSuchItem = errors.New("nothing is saved under that name")
)

// Folder is a folder.
type Folder struct{ Dir string }

// Item is one thing that was saved.
type Item struct {
	Name    string    `json:"name"`
	Saved   time.Time `json:"saved"`
	Content string    `json:"content"`
}

func (s Folder) pathOf(name string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(s.Dir, fmt.Sprintf("%x.json", sum[:16]))
}

func (s Folder) paths() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, filepath.Join(s.Dir, entry.Name()))
		}
	}
	return paths, err
}

// Put saves an item, in place of any with its name.
func (s Folder) Put(name, content string) (Item, error) {
	item := Item{name, time.Now().UTC().Truncate(time.Second), content}
	paths, err := s.paths()
	switch {
	case err != nil:
		return item, err
	case strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > MaxNameLength || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return item, fmt.Errorf("%w: give it a name of one line, of up to %d characters", ErrRefused, MaxNameLength)
	case len(content) > MaxItemBytes:
		return item, fmt.Errorf("%w: it is over %d KiB; make it smaller", ErrRefused, MaxItemBytes>>10)
	case len(paths) >= MaxItems && !slices.Contains(paths, s.pathOf(name)):
		return item, fmt.Errorf("%w: there are %d already; delete one", ErrRefused, MaxItems)
	}
	encoded, _ := json.Marshal(item) // It holds only text and a time.
	return item, disk.WriteRecord(s.pathOf(name), encoded)
}

// Get returns one item.
func (s Folder) Get(name string) (Item, error) { return read(s.pathOf(name)) }

func read(path string) (item Item, err error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return item, ErrNoSuchItem
	} else if err != nil {
		return item, err
	}
	if err := json.Unmarshal(content, &item); err != nil {
		return item, fmt.Errorf("%s is damaged (%w); save it again, or %s", path, err, disk.WayBack(path))
	}
	return item, nil
}

// List returns the items by name. A damaged file is logged and left where it is.
func (s Folder) List() ([]Item, error) {
	paths, err := s.paths()
	items := []Item{}
	for _, path := range paths {
		item, err := read(path)
		if err == nil {
			items = append(items, item)
		} else if !errors.Is(err, ErrNoSuchItem) {
			slog.Warn("left out of the list", "error", err)
		}
	}
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	return items, err
}

// Delete removes an item.
func (s Folder) Delete(name string) error {
	if err := disk.RemoveRecord(s.pathOf(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return ErrNoSuchItem
}
