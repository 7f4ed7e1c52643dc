package logstash

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"helioscope/pipelines/event"
	"helioscope/platform/textfile"
)

// siteFile is one of the site's files, as it goes into a pipeline.
type siteFile struct{ Name, Text string }

func (f siteFile) hasCondition() bool {
	return slices.ContainsFunc(tokenize(f.Text), func(t token) bool { return t.text == "if" })
}

// readSiteFiles converts the *.conf files of one of the site's folders, in the order of their names.
func readSiteFiles(siteDir, folder string, convert func(source string) (string, error)) ([]siteFile, error) {
	if siteDir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(filepath.Join(siteDir, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []siteFile
	for _, entry := range entries {
		// Editors keep their locks and backups in hidden files.
		if filepath.Ext(entry.Name()) != ".conf" || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(siteDir, folder, entry.Name())
		source, err := textfile.Read(path)
		if err != nil {
			return nil, err
		}
		text, err := convert(source)
		if err != nil {
			return nil, fmt.Errorf("%s:%w", path, err)
		}
		if len(tokenize(text)) > 0 {
			// The name goes into a comment, which a line break would end.
			files = append(files, siteFile{strings.Join(strings.Fields(entry.Name()), " "), strings.Trim(text, "\n")})
		}
	}
	return files, nil
}

// unwrapFilters returns the insides of the filter sections, so that they can go under a condition.
func unwrapFilters(source string) (string, error) {
	sections, err := splitSections(source)
	if err != nil {
		return "", err
	}
	var bodies []string
	for _, s := range sections {
		if s.kind.text != "filter" {
			return "", s.kind.errorAt(source, "a file in filters/ can have only filter { } sections")
		}
		for i := 1; i < len(s.tokens); i++ {
			if s.tokens[i-1].text == "drop" && s.tokens[i].text == "{" {
				return "", s.tokens[i].errorAt(source,
					"the ledger would report what drop { } removes as missing; add the tag "+event.DropTag+" instead")
			}
		}
		bodies = append(bodies, s.body)
	}
	return strings.Join(bodies, "\n"), nil
}

// checkInputs returns a file of inputs/ as it is, unless it has a section that does not belong there.
func checkInputs(source string) (string, error) {
	sections, err := splitSections(source)
	if err != nil {
		return "", err
	}
	for _, s := range sections {
		if s.kind.text != "input" && s.kind.text != "filter" {
			return "", s.kind.errorAt(source, "a file in inputs/ can have only input { } and filter { } sections")
		}
	}
	return source, nil
}
