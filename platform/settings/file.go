package settings

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"helioscope/platform/yamlfile"
)

// maxKeyBytes bounds the work on a file that nests without end.
const maxKeyBytes = 200

// readFile applies a file, and returns the line of each key that it sets.
func (s *Settings) readFile(name string, content []byte) (map[string]int, error) {
	documents, err := yamlfile.Read(name, content, "settings file", "correct it and run the command again")
	if err != nil {
		return nil, err
	}
	lineOf := map[string]int{}
	for _, document := range documents {
		if err := s.readNode("", document, lineOf); err != nil {
			return nil, fmt.Errorf("%s:%w", name, err)
		}
	}
	return lineOf, nil
}

// isSection tells whether a key holds other keys. The file itself, "", does.
func isSection(key string) bool {
	return key == "" || slices.ContainsFunc(Keys(), func(known string) bool { return strings.HasPrefix(known, key+".") })
}

// readNode applies a YAML node. Its errors start with the line number.
func (s *Settings) readNode(key string, node *yaml.Node, lineOf map[string]int) error {
	if node.Kind == yaml.AliasNode && node.Alias.Kind == yaml.ScalarNode {
		node = node.Alias
	}
	switch {
	case node.Tag == "!!null":
		return nil
	case node.Kind == yaml.MappingNode && len(key) <= maxKeyBytes:
		for i := 0; i < len(node.Content); i += 2 {
			child := strings.TrimPrefix(key+"."+node.Content[i].Value, ".")
			if err := s.readNode(child, node.Content[i+1], lineOf); err != nil {
				return err
			}
		}
		return nil
	case node.Kind != yaml.ScalarNode:
		return fmt.Errorf(`%d: expected "key: value", with one value for each key and no list`, node.Line)
	case isSection(key):
		return fmt.Errorf(`%d: expected "key: value", with a space after the colon`, node.Line)
	}
	first, repeated := lineOf[key]
	if repeated {
		return fmt.Errorf("%d: %s is already set on line %d; keep one of the two", node.Line, key, first)
	}
	lineOf[key] = node.Line
	if err := s.set(key, node.Value); err != nil {
		return fmt.Errorf("%d: %w", node.Line, err)
	}
	return nil
}
