package alerts

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"helioscope/platform/timerange"
)

// A parser reads a threshold's value. Its error says what would be accepted.
type parser func(text string) (float64, error)

// parserLike returns the parser for values of the same kind as a default: a share, a count or a time.
func parserLike(example string) parser {
	switch {
	case strings.HasSuffix(example, "%"):
		return parseShare
	case decimal.MatchString(example):
		return parseCount
	}
	return parseSeconds
}

// decimal is stricter than ParseFloat, which also takes signs, NaN, Inf and hexadecimal.
var decimal = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)$`)

func parseShare(text string) (float64, error) {
	number, isPercentage := strings.CutSuffix(text, "%")
	number = strings.TrimSpace(number)
	if decimal.MatchString(number) {
		if isPercentage {
			number += "e-2"
		}
		// A bare 1 is as likely to mean 1% as 100%.
		share, err := strconv.ParseFloat(number, 64)
		if err == nil && (share < 1 || share == 1 && isPercentage) {
			return share, nil
		}
	}
	return 0, errors.New("give a share from 0% to 100% with its % sign, such as 85% or 0.5%, or a fraction below 1, such as 0.85")
}

func parseCount(text string) (float64, error) {
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || !decimal.MatchString(text) {
		return 0, errors.New("give a number of 0 or more, with no unit or comma, such as 5000 or 0.5")
	}
	return count, nil
}

func parseSeconds(text string) (float64, error) {
	length, err := timerange.ParseDuration(text)
	if err != nil {
		return 0, errors.New("give a time with its unit, such as 500ms, 1.5s, 2m, 6h or 30d")
	}
	return length.Seconds(), nil
}
