package capacity

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// A space or an apostrophe in a number can only separate thousands, whatever the decimal mark is.
	spacedThousands = regexp.MustCompile(`^[-+]?\d{1,3}([ '’\x{a0}\x{202f}\x{2009}]\d{3})+([.,]\d+)?$`)
	thousandsGaps   = strings.NewReplacer(" ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "", "\u2009", "")
	// numberForms has the form of a number for each decimal mark.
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

func isNumber(cell, mark string) bool {
	_, ok := parseNumber(cell, mark)
	return ok
}

// markOf is the decimal mark that some of the cells can only be read with. It is "" if there is none, or if there are two.
func markOf(cells []string) string {
	var needsPoint, needsComma bool
	for _, cell := range cells {
		withPoint, withComma := isNumber(cell, "."), isNumber(cell, ",")
		needsPoint = needsPoint || withPoint && !withComma
		needsComma = needsComma || withComma && !withPoint
	}
	switch {
	case needsPoint == needsComma:
		return ""
	case needsPoint:
		return "."
	}
	return ","
}

// readNumber reads a cell of a column whose decimal mark is given, or is "" if unknown. It refuses to guess at 1,024.
func readNumber(cell, mark string) (float64, error) {
	withPoint, pointFits := parseNumber(cell, ".")
	withComma, commaFits := parseNumber(cell, ",")
	switch {
	case mark == "" && pointFits && commaFits && withPoint != withComma:
		return 0, fmt.Errorf("%s can be %g or %g; give --decimal . or --decimal ,", cell, withPoint, withComma)
	case pointFits && mark != ",":
		return withPoint, nil
	case commaFits && mark != ".":
		return withComma, nil
	}
	return 0, fmt.Errorf("%.60q is not a number like the others; correct it, or remove the row", cell)
}

// isBlank reports whether a cell is one of the ways to say that there is no value.
func isBlank(cell string) bool {
	return slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "null", "nan"}, strings.ToLower(cell))
}
