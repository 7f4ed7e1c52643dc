package grafana

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// allValues is how a URL says that a variable matches everything.
	allValues     = "$__all"
	maxValues     = 200
	maxValueBytes = 255
)

// VariableNames are the variables that every board has. Each is also a label of metrics and a field of logs.
var VariableNames = []string{"cluster", "host", "collection"}

// Variable is one of a board's variables.
type Variable struct {
	Name  string
	Query string
}

var labelValues = regexp.MustCompile(`^label_values\((.+), (\w+)\)$`)

// Source returns the series and the label that a variable's choices come from. A constant has none.
func (v Variable) Source() (selector, label string, found bool) {
	match := labelValues.FindStringSubmatch(v.Query)
	if match == nil {
		return "", "", false
	}
	return match[1], match[2], true
}

// Selection has the values chosen for each variable. A variable without any matches everything.
type Selection map[string][]string

// ReadSelection reads the var-NAME parameters of a URL, as Grafana writes them.
func ReadSelection(params url.Values) (Selection, error) {
	selection := Selection{}
	for _, name := range VariableNames {
		values := params["var-"+name]
		if slices.Contains(values, allValues) {
			continue
		}
		if len(values) > maxValues {
			return nil, fmt.Errorf("var-%s has over %d values; choose fewer, or All", name, maxValues)
		}
		for _, value := range values {
			if len(value) > maxValueBytes || !utf8.ValidString(value) {
				return nil, fmt.Errorf("var-%s: %.60q is not a name; use UTF-8 text of at most %d bytes", name, value, maxValueBytes)
			}
			// An alert's link has an empty value for a label that the alert lacks.
			if value != "" {
				selection[name] = append(selection[name], value)
			}
		}
	}
	return selection, nil
}

// pattern is a regular expression for exactly a variable's values, escaped to stand between PromQL's double quotes.
func (s Selection) pattern(name string) string {
	if len(s[name]) == 0 {
		return ".*"
	}
	literals := make([]string, len(s[name]))
	for i, value := range s[name] {
		literals[i] = regexp.QuoteMeta(value)
	}
	quoted := strconv.Quote(strings.Join(literals, "|"))
	return quoted[1 : len(quoted)-1]
}
