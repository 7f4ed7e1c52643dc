// Package configset replaces the configset of running collections, and puts the previous one back if they refuse it.
package configset

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
)

const maxBytes = 64 << 20

// Files is a configset: the content of each file, by its path.
type Files map[string][]byte

// Read reads the folder that has solrconfig.xml, which is dir or its conf. Hidden files, such as .git, are left out.
func Read(dir string) (Files, error) {
	for _, candidate := range []string{dir, filepath.Join(dir, "conf")} {
		_, err := os.Stat(filepath.Join(candidate, "solrconfig.xml"))
		if errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		if err == nil {
			files := Files{}
			return files, files.add(candidate, "", new(int64(maxBytes)))
		}
	}
	return nil, fmt.Errorf("there is no solrconfig.xml in %s or its conf folder; give the folder that has it", dir)
}

// add reads a folder under root, and takes its size from room. It follows links, and the system ends a loop of them with an error.
func (f Files) add(root, folder string, room *int64) error {
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		name := path.Join(folder, entry.Name())
		info, err := os.Stat(filepath.Join(root, name))
		if err != nil {
			return err
		}
		// Every entry counts for something, so that their number is bounded too.
		*room -= max(info.Size(), 4096)
		switch {
		case *room < 0:
			return fmt.Errorf("%s holds more than %d MiB, which is too much for ZooKeeper; give a folder that has only the configset",
				root, maxBytes>>20)
		case info.IsDir():
			err = f.add(root, name, room)
		case info.Mode().IsRegular():
			f[name], err = os.ReadFile(filepath.Join(root, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// FS is the files as a file system.
func (f Files) FS() fs.FS {
	files := fstest.MapFS{}
	for name, content := range f {
		files[name] = &fstest.MapFile{Data: content, Mode: 0o644}
	}
	return files
}

func (f Files) has(name string) bool {
	_, found := f[name]
	return found
}

// changes lists the files to add, remove and change, to turn one configset into another.
func changes(from, to Files) (steps []string) {
	all := Files{}
	maps.Copy(all, from)
	maps.Copy(all, to)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch {
		case !from.has(name):
			steps = append(steps, "add "+name)
		case !to.has(name):
			steps = append(steps, "remove "+name)
		case !bytes.Equal(from[name], to[name]):
			steps = append(steps, "change "+name)
		}
	}
	return steps
}
