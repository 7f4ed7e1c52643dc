// Package yamlfile reads the YAML files that people edit, as they really save them.
package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"helioscope/platform/textfile"
)

// MaxBytes is the largest file that is read.
const MaxBytes = 1 << 20

// Text that was pasted from a web page has no-break spaces, which YAML takes for letters.
var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ")

// Read returns the top node of each document, so that settings below a "---" are not ignored.
// kind names such a file in an error, and hint says how to write one.
func Read(name string, content []byte, kind, hint string) ([]*yaml.Node, error) {
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("%s is over 1 MiB, which no %s is; check that it is the right file", name, kind)
	}
	text := plainSpaces.Replace(strings.ToValidUTF8(textfile.Decode(content), "\ufffd"))
	documents := yaml.NewDecoder(strings.NewReader(text))
	var tops []*yaml.Node
	for {
		var root yaml.Node
		err := documents.Decode(&root)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("%s is not valid YAML (%s); %s", name, strings.TrimPrefix(err.Error(), "yaml: "), syntaxHint(text, hint))
		}
		tops = append(tops, root.Content...)
	}
	for _, top := range tops {
		// Only keys and values are checked, as another encoding does no harm in a comment.
		line := garbledLine(top)
		if line > 0 {
			return nil, fmt.Errorf("%s:%d: this line has a letter in another encoding; save it as UTF-8", name, line)
		}
	}
	return tops, nil
}

func garbledLine(node *yaml.Node) int {
	if strings.ContainsRune(node.Value, utf8.RuneError) {
		return node.Line
	}
	for _, child := range node.Content {
		line := garbledLine(child)
		if line > 0 {
			return line
		}
	}
	return 0
}

var tabIndent = regexp.MustCompile(`(?m)^ *\t`)

func syntaxHint(text, otherwise string) string {
	switch {
	case strings.ContainsAny(text, "\x00\ufffd"):
		return "save it as UTF-8"
	case strings.Contains(text, "```"):
		return "remove the lines with ```"
	case tabIndent.MatchString(text):
		return "indent with spaces, not tabs"
	}
	return otherwise
}
