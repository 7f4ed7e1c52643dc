package parse

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Find lists the files of paths, including those in folders at any depth, and groups them by log. A file that is named twice is
// listed once. A path that cannot be read is listed too, and fails when it is read.
func Find(paths []string, zone *time.Location) (sets []Set) {
	files := listFiles(paths)
	names := map[string]bool{}
	for _, file := range files {
		names[file.Name] = true
	}
	setOfLog := map[string]int{}
	for _, file := range files {
		// If two names are the same, as when each node's folder has a solr.log, the paths serve as names.
		if len(names) < len(files) {
			file.Name = file.Path
		}
		log := Unrotated(file.Path)
		i, known := setOfLog[log]
		if known {
			sets[i] = append(sets[i], file)
		} else {
			setOfLog[log] = len(sets)
			sets = append(sets, Set{file})
		}
	}
	for _, set := range sets {
		set.sort(zone)
	}
	return sets
}

func listFiles(paths []string) (files []File) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == Stdin || err != nil || !info.IsDir() {
			files = append(files, describe(path, filepath.Base(path)))
			continue
		}
		// The final slash makes WalkDir follow a link to a folder.
		_ = filepath.WalkDir(path+string(filepath.Separator), func(inner string, entry fs.DirEntry, err error) error {
			name, _ := filepath.Rel(path, inner)
			file := describe(inner, name)
			switch {
			case err != nil:
				files = append(files, File{Path: inner, Name: name, failure: errors.Unwrap(err)})
			case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
				return filepath.SkipDir
			case file.regular:
				file.InFolder = true
				files = append(files, file)
			}
			return nil
		})
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file File) bool {
		target, err := filepath.EvalSymlinks(file.Path)
		if err != nil {
			return false
		}
		target, _ = filepath.Abs(target)
		repeated := seen[target]
		seen[target] = true
		return repeated
	})
}

func describe(path, name string) File {
	file := File{Path: path, Name: name}
	info, err := os.Stat(path)
	if path != Stdin && err == nil && info.Mode().IsRegular() {
		file.Size, file.regular = info.Size(), true
	}
	return file
}
