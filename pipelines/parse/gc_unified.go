package parse

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"helioscope/pipelines/event"
)

// unifiedGCLayout is -Xlog, of Java 9 and later, with any decorations. Every collector ends a pause with such a line:
//
//	[2026-12-25T09:07:31.266+0000][10.017s] GC(5) Pause Remark 25M->25M(128M) 10.928ms
var unifiedGCLayout = layout{begin: beginUnifiedGC, isFiller: func(line string) bool { return line[0] == '[' }}

var unifiedPause = regexp.MustCompile(`^GC\(\d+\) (?:[YyO]: )?Pause .* (\d+[.,]\d+)ms$`)

func beginUnifiedGC(line string, d *draft) lineRole {
	var at stamp
	rest := strings.TrimLeft(line, " \t")
	for strings.HasPrefix(rest, "[") {
		decoration, after, closed := strings.Cut(rest[1:], "]")
		if !closed || len(decoration) > 100 {
			break
		}
		// Take the first time, but prefer a date to an uptime.
		found := readDecoration(strings.TrimSpace(decoration))
		if found.kind != noTime && (at.kind == noTime || at.kind == uptime && found.kind != uptime) {
			at = found
		}
		rest = after
	}
	message := strings.TrimLeft(rest, " ")
	if at.kind == noTime && !strings.HasPrefix(message, "GC(") || at.kind == local {
		return unknown
	}
	d.at, d.written, d.layoutName = at, line[:len(line)-len(rest)], "GC, unified"
	if !strings.Contains(message, " Pause ") {
		return detail
	}
	pause := unifiedPause.FindStringSubmatch(message)
	if pause == nil {
		return detail
	}
	d.pause(message, decimal(pause[1]))
	return begins
}

// pause makes the draft a GC pause of some length.
func (d *draft) pause(message string, millis float64) {
	d.Source, d.Level, d.Kind, d.Message = "gc", "INFO", "pause", message
	d.PauseMS = event.NumberOf(math.Round(min(millis, 1e10)*1e4) / 1e4)
}

// decimal reads a number that has a point or, in the JVM's locale, a comma.
func decimal(text string) float64 {
	value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value
}

// readDecoration reads a date, an uptime, or a time in milliseconds since 1970. It returns the zero stamp for anything else.
func readDecoration(text string) stamp {
	at, length := readStamp(text)
	if length == len(text) {
		return at
	}
	figure := strings.TrimRight(text, "mns")
	if figure == "" || len(figure) > 16 || strings.Trim(figure, "0123456789.,") != "" {
		return stamp{}
	}
	// No JVM runs for 30 years, so a greater number of milliseconds counts from 1970.
	const maxUptimeMS = 1e12
	value := decimal(figure)
	switch text[len(figure):] {
	case "s":
		return stamp{uptime, int64(math.Round(min(value*1e3, maxUptimeMS)))}
	case "ns":
		return stamp{uptime, int64(value / 1e6)}
	case "ms":
		if value > maxUptimeMS {
			return stamp{exact, int64(value)}
		}
		return stamp{uptime, int64(value)}
	}
	return stamp{}
}
