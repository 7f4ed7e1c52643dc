package alerts

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"helioscope/platform/yamlfile"
)

// An entry is one "name: value" of a thresholds file.
type entry struct {
	name, text string
	line       int
}

func readEntries(fileName string, content []byte) ([]entry, error) {
	const hint = `write each threshold as "name: value" at the start of a line, with a space after the colon`
	documents, err := yamlfile.Read(fileName, content, "thresholds file", hint)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for _, document := range documents {
		more, err := entriesOf(document)
		if err != nil {
			return nil, fmt.Errorf("%s:%w", fileName, err)
		}
		entries = append(entries, more...)
	}
	return entries, nil
}

// entriesOf lists one YAML document. Its errors start with the line number.
func entriesOf(document *yaml.Node) ([]entry, error) {
	if document.Tag == "!!null" {
		return nil, nil
	}
	if document.Kind != yaml.MappingNode {
		return nil, fmt.Errorf(`%d: expected "name: value", with a space after the colon`, document.Line)
	}
	var entries []entry
	for i := 0; i < len(document.Content); i += 2 {
		key, value := document.Content[i], document.Content[i+1]
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		if value.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf(`%d: expected "name: value", with one value for each name, and no list or section`, key.Line)
		}
		entries = append(entries, entry{name: key.Value, text: strings.TrimSpace(value.Value), line: key.Line})
	}
	return entries, nil
}
