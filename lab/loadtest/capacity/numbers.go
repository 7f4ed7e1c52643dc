package capacity

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// Spaces and apostrophes only ever part thousands.
	spacedThousands = regexp.MustCompile(`^[-+]?\d{1,3}([ '’\x{a0}\x{202f}\x{2009}]\d{3})+([.,]\d+)?$`)
	thousandsGaps   = strings.NewReplacer(" ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "", "\u2009", "")
	// numberForms are by their decimal mark.
	numberForms = map[string]*regexp.Regexp{
		".": regexp.MustCompile(`^[-+]?([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d*)(\.\d*)?([eE][-+]?\d+)?$`),
		",": regexp.MustCompile(`^[-+]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?$`),
	}
	withoutThousands = map[string]*strings.Replacer{".": strings.NewReplacer(",", ""), ",": strings.NewReplacer(".", "", ",", ".")}
)

// parseNumber reads a cell whose decimal mark is "." or ",".
func parseNumber(cell, mark string) (float64, bool) {
	cell = strings.ReplaceAll(cell, "−", "-")
	if spacedThousands.MatchString(cell) {
		cell = thousandsGaps.Replace(cell)
	}
	if !numberForms[mark].MatchString(cell) {
		return 0, false
	}
	value, err := strconv.ParseFloat(withoutThousands[mark].Replace(cell), 64)
	return value, err == nil
}

// readings are the values of a cell by each decimal mark with which it is a number. 1,024 has two.
func readings(cell string) map[string]float64 {
	values := map[string]float64{}
	for mark := range numberForms {
		value, isNumber := parseNumber(cell, mark)
		if isNumber {
			values[mark] = value
		}
	}
	return values
}

// markOf is the decimal mark that some cells prove, or "" if they prove neither or both.
func markOf(cells []string) (proven string) {
	for _, cell := range cells {
		values := readings(cell)
		if len(values) == 1 {
			for mark := range values {
				if proven != "" && proven != mark {
					return ""
				}
				proven = mark
			}
		}
	}
	return proven
}
