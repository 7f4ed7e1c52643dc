package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/magiconair/properties"

	"helioscope/platform/textfile"
)

// maxConfigDepth reaches conf in a Solr home's configsets/NAME/conf.
const maxConfigDepth = 3

// ErrNotRunning is the reason for each fact that only a running Solr has.
const ErrNotRunning Unavailable = "a folder says nothing of a running Solr; give its URL"

// FromFolder reads a configset, or each of those in a folder such as Solr's home, and security.json if it is there. name is
// what the user calls the folder, and systemProperties stand in for those of Solr's JVM.
func FromFolder(folder fs.FS, name string, systemProperties map[string]string) (*Snapshot, error) {
	s := &Snapshot{Target: name, Mode: Folder, Nodes: []*Node{unreadNode(name, ErrNotRunning)}, Security: securityOfFolder(folder)}
	dirs, err := findConfigSets(folder, ".", maxConfigDepth)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	if dirs == nil && errors.Is(s.Security.Err, errNoSecurityFile) {
		return nil, fmt.Errorf("%s has no %s; give a configset's folder, or one that has several", name, configFile)
	}
	for _, dir := range dirs {
		s.Indexes = append(s.Indexes, readConfigSet(folder, dir, path.Join(name, dir), systemProperties))
	}
	if dirs == nil {
		s.Indexes = []*Index{unreadIndex(name, Unavailable("the folder has no "+configFile))}
	}
	return s, nil
}

func findConfigSets(folder fs.FS, dir string, depth int) (found []string, err error) {
	entries, err := fs.ReadDir(folder, dir)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == configFile }) {
		return []string{dir}, nil
	}
	for _, entry := range entries {
		inner := path.Join(dir, entry.Name())
		// Stat follows the links of which a Kubernetes volume is made.
		info, err := fs.Stat(folder, inner)
		if depth == 0 || err != nil || !info.IsDir() || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "lost+found" {
			continue
		}
		more, err := findConfigSets(folder, inner, depth-1)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

const errFaulty Unavailable = "its files have a mistake that would keep Solr from loading them"

func readConfigSet(folder fs.FS, dir, name string, systemProperties map[string]string) *Index {
	index := unreadIndex(name, nil)
	files := xmlFiles{read: func(file string) ([]byte, error) { return fs.ReadFile(folder, path.Join(dir, file)) }}
	changes, err := files.readProperties(systemProperties)
	var root *element
	if err == nil {
		root, err = files.parse(configFile)
	}
	if err != nil {
		index.Config.Err = index.noteFault(err)
		index.Schema.Err = index.Config.Err
		return index
	}
	index.Config = factOf(configOfFile(root, changes))
	index.Config.Err = index.noteFault(index.Config.Err)
	warming := &index.Config.Value.MaxWarmingSearchers
	warming.Err = index.noteFault(warming.Err)
	index.Schema = factOf(files.readSchema(schemaFiles(root, files.properties)))
	index.Schema.Err = index.noteFault(index.Schema.Err)
	index.Faults = append(index.Faults, index.Schema.Value.faults()...)
	paramSets, err := files.read("params.json")
	if err == nil && index.Config.Err == nil {
		index.Config.Value.noteSetting("", textfile.Decode(paramSets))
	}
	return index
}

// noteFault records an error that is a fault of the files, and returns the reason that what they hold is not known.
func (i *Index) noteFault(err error) error {
	mistake, isFault := errors.AsType[fault](err)
	if !isFault {
		return err
	}
	i.Faults = append(i.Faults, string(mistake))
	return errFaulty
}

// readProperties sets the properties, of which a core's override the JVM's and the overlay's override both, and returns the overlay.
func (f *xmlFiles) readProperties(systemProperties map[string]string) (changes overlay, err error) {
	f.properties = map[string]string{}
	maps.Copy(f.properties, systemProperties)
	for _, name := range []string{"solrcore.properties", "../core.properties"} {
		content, err := f.read(name)
		if err != nil {
			continue
		}
		loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
		loaded, err := loader.LoadBytes([]byte(textfile.Decode(content)))
		if err != nil {
			return changes, fmt.Errorf("%s is not a properties file", path.Base(name))
		}
		maps.Copy(f.properties, loaded.Map())
	}
	content, err := f.read("configoverlay.json")
	if errors.Is(err, fs.ErrNotExist) {
		return changes, nil
	}
	if err != nil {
		return changes, err
	}
	if err := decodeJSONFile("configoverlay.json", content, &changes); err != nil {
		return changes, err
	}
	for name, value := range changes.UserProps {
		f.properties[name] = scalarText(value)
	}
	return changes, nil
}

func (f *xmlFiles) readSchema(names []string) (Schema, error) {
	for _, name := range names {
		if _, err := f.read(name); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		root, err := f.parse(name)
		if err != nil {
			return Schema{}, err
		}
		return schemaOfFile(name, root)
	}
	return Schema{}, faultf("it has no schema; Solr would look for %s", strings.Join(names, " or "))
}

const errNoSecurityFile Unavailable = "the folder has no security.json"

func securityOfFolder(folder fs.FS) Fact[Security] {
	content, err := fs.ReadFile(folder, "security.json")
	if errors.Is(err, fs.ErrNotExist) {
		return Fact[Security]{Err: errNoSecurityFile}
	}
	if err != nil {
		return Fact[Security]{Err: err}
	}
	var file securityFile
	err = decodeJSONFile("security.json", content, &file)
	return Fact[Security]{file.security(), err}
}

// decodeJSONFile does not call a failure a fault, as Solr's own parser also takes comments and stray commas.
func decodeJSONFile(name string, content []byte, into any) error {
	text := textfile.Decode(content)
	err := json.Unmarshal([]byte(text), into)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	if isSyntax {
		line := 1 + strings.Count(text[:syntax.Offset], "\n")
		return fmt.Errorf("%s is not strict JSON at line %d; remove any comment or stray comma", name, line)
	}
	if err != nil {
		return fmt.Errorf("%s is not shaped as Solr's: %w", name, err)
	}
	return nil
}
