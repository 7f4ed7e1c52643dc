package alerts

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

//go:embed thresholds.yaml
var defaultThresholds []byte

var valueLine = regexp.MustCompile(`(?m)^[a-z]`)

// ThresholdsStarter is the file that a new home gets. Its values are commented out, so that a later default still applies.
func ThresholdsStarter() []byte {
	return valueLine.ReplaceAll(defaultThresholds, []byte("#$0"))
}

// A threshold is a level that rules read as helio_threshold{name="..."}.
type threshold struct {
	Name string
	// Value is a ratio, seconds or a count.
	Value float64
	text  string
	// siteLine is where the site's file sets it, or 0.
	siteLine int
}

type thresholdList []threshold

func (list thresholdList) find(name string) *threshold {
	i := slices.IndexFunc(list, func(t threshold) bool { return t.Name == name })
	if i < 0 {
		return nil
	}
	return &list[i]
}

func (list thresholdList) names() []string {
	var names []string
	for _, t := range list {
		names = append(names, t.Name)
	}
	return names
}

// loadThresholds returns the defaults, with the values of a site's file in their place.
func loadThresholds(siteName string, site []byte) (thresholdList, error) {
	defaults, err := loadDefaults()
	if err != nil {
		return nil, err
	}
	entries, err := readEntries(siteName, site)
	if err != nil {
		return nil, err
	}
	list := slices.Clone(defaults)
	for _, e := range entries {
		if err := list.override(e); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", siteName, e.line, err)
		}
	}
	if err := list.checkLevels(defaults); err != nil {
		return nil, fmt.Errorf("%s:%w", siteName, err)
	}
	return list, nil
}

func loadDefaults() (thresholdList, error) {
	entries, err := readEntries("the default thresholds.yaml", defaultThresholds)
	if err != nil {
		return nil, err
	}
	var list thresholdList
	for _, e := range entries {
		value, err := parserLike(e.text)(e.text)
		if err != nil {
			return nil, fmt.Errorf("the default of %s: %w", e.name, err)
		}
		list = append(list, threshold{Name: e.name, Value: value, text: e.text})
	}
	return list, nil
}

func (list thresholdList) override(e entry) error {
	t := list.find(e.name)
	if t == nil {
		return fmt.Errorf("there is no threshold %.100q; the thresholds are %s", e.name, strings.Join(list.names(), ", "))
	}
	if t.siteLine != 0 {
		return fmt.Errorf("%s is already set on line %d; keep one of the two", e.name, t.siteLine)
	}
	value, err := parserLike(t.text)(e.text)
	if err != nil {
		return fmt.Errorf("%s cannot be %.100q: %w", e.name, e.text, err)
	}
	*t = threshold{Name: e.name, Value: value, text: e.text, siteLine: e.line}
	return nil
}

// checkLevels refuses an X_warning that would be reached after its X_critical. The defaults tell which way is worse.
// Its errors start with the line number.
func (list thresholdList) checkLevels(defaults thresholdList) error {
	for _, warning := range list {
		stem, isWarning := strings.CutSuffix(warning.Name, "_warning")
		critical := list.find(stem + "_critical")
		if !isWarning || critical == nil {
			continue
		}
		worse := defaults.find(critical.Name).Value - defaults.find(warning.Name).Value
		if (critical.Value-warning.Value)*worse < 0 {
			return fmt.Errorf("%d: %s (%s) is beyond %s (%s), so the page would come before the warning; change one of the two",
				max(warning.siteLine, critical.siteLine), warning.Name, warning.text, critical.Name, critical.text)
		}
	}
	return nil
}
