package timerange

import (
	"cmp"
	"regexp"
	"strconv"
	"time"
)

// Date math is Grafana's notation: "now", and then steps that add (+2h), subtract (-1d) or round (/d).
var (
	dateMath     = regexp.MustCompile(`^now(?:[+-]\d{0,5}[smhdwMQy]|/f?[smhdwMQy]){0,8}$`)
	dateMathStep = regexp.MustCompile(`([+/-])(\d*)f?(.)`)

	unitLengths = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour}
	unitDays    = map[string]int{"d": 1, "w": 7}
	unitMonths  = map[string]int{"M": 1, "Q": 3, "y": 12}
)

// A rounding is roundDown for the start of a range and roundUp for its end, so that now/d to now/d is the whole day.
type rounding func(at time.Time, unit string) time.Time

// evaluate takes a text that matches dateMath.
func evaluate(text string, now time.Time, round rounding) time.Time {
	at := now
	for _, step := range dateMathStep.FindAllStringSubmatch(text, -1) {
		operator, digits, unit := step[1], step[2], step[3]
		if operator == "/" {
			at = round(at, unit)
			continue
		}
		count, _ := strconv.Atoi(operator + cmp.Or(digits, "1"))
		at = shift(at, count, unit)
	}
	return at
}

func shift(at time.Time, count int, unit string) time.Time {
	if unitLengths[unit] > 0 {
		return at.Add(time.Duration(count) * unitLengths[unit])
	}
	shifted := at.AddDate(0, count*unitMonths[unit], count*unitDays[unit])
	if unitMonths[unit] > 0 && shifted.Day() != at.Day() {
		// A month before 31 March is the last day of February, where AddDate overflows into March.
		return shifted.AddDate(0, 0, -shifted.Day())
	}
	return shifted
}

// roundDown returns the start of the unit, by the clock of the time's zone. Weeks start on Monday, as on the dashboards.
func roundDown(at time.Time, unit string) time.Time {
	year, month, day := at.Date()
	switch unit {
	case "s", "m", "h":
		_, seconds := at.Zone()
		offset := time.Duration(seconds) * time.Second
		return at.Add(offset).Truncate(unitLengths[unit]).Add(-offset)
	case "w":
		day -= int(at.Weekday()+6) % 7
	case "M", "Q", "y":
		month -= (month - 1) % time.Month(unitMonths[unit])
		day = 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, at.Location())
}

// roundUp returns the last millisecond of the unit.
func roundUp(at time.Time, unit string) time.Time {
	return shift(roundDown(at, unit), 1, unit).Add(-time.Millisecond)
}
