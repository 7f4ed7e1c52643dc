package hostagent

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/magiconair/properties"

	"helioscope/platform/textfile"
)

const maxPropertiesBytes = 1 << 20

type core struct {
	name, collection, shard string
	indexDir                string
}

// findCores searches as Solr does: it follows links, and does not look below a folder that has a core.properties.
func findCores(home string) (cores []core, failures []error) {
	visited, dirOf := map[string]bool{}, map[string]string{}
	var visit func(dir string)
	visit = func(dir string) {
		resolved, err := filepath.EvalSymlinks(dir)
		info, statErr := os.Stat(dir)
		if err != nil || statErr != nil || !info.IsDir() || visited[resolved] {
			return
		}
		visited[resolved] = true
		found, err := readCore(dir)
		switch {
		case err == nil && dirOf[found.name] != "":
			const duplicate = "%s and %s are both the core %s; move the copy out of the Solr home"
			failures = append(failures, fmt.Errorf(duplicate, dirOf[found.name], dir, found.name))
		case err == nil:
			cores = append(cores, found)
			dirOf[found.name] = dir
		case errors.Is(err, fs.ErrNotExist):
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				if !entry.Type().IsRegular() && entry.Name() != "lost+found" {
					visit(filepath.Join(dir, entry.Name()))
				}
			}
		default:
			failures = append(failures, err)
		}
	}
	visit(home)
	return cores, failures
}

func readCore(dir string) (core, error) {
	own, err := readProperties(filepath.Join(dir, "core.properties"))
	if err != nil {
		return core{}, err
	}
	data := cmp.Or(own["dataDir"], "data")
	if !filepath.IsAbs(data) {
		data = filepath.Join(dir, data)
	}
	// After a full replication the index has another name, and the old one may stay beside it for a while.
	current, err := readProperties(filepath.Join(data, "index.properties"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return core{}, err
	}
	return core{
		name: cmp.Or(own["name"], strings.ToValidUTF8(filepath.Base(dir), "?")), collection: own["collection"], shard: own["shard"],
		indexDir: filepath.Join(data, cmp.Or(current["index"], "index")),
	}, nil
}

func readProperties(path string) (map[string]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxPropertiesBytes))
	if err != nil {
		return nil, err
	}
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(strings.ToValidUTF8(textfile.Decode(content), "?")))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	values := loaded.Map()
	for key, value := range values {
		values[key] = strings.TrimSpace(value)
	}
	return values, nil
}
