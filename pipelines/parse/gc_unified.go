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
var unifiedGCLayout = layout{rank: 20, begin: beginUnifiedGC, explains: func(line string) bool { return line[0] == '[' }}

var unifiedPause = regexp.MustCompile(`^GC\(\d+\) (?:[YyO]: )?Pause .* (\d+[.,]\d+)ms$`)

func beginUnifiedGC(line string, d *draft) verdict {
	var at stamp
	rest := strings.TrimLeft(line, " \t")
	for strings.HasPrefix(rest, "[") {
		decoration, after, closed := strings.Cut(rest[1:], "]")
		if !closed || len(decoration) > 100 {
			break
		}
		found := readDecoration(strings.TrimSpace(decoration))
		if found.kind != timeless && (at.kind == timeless || at.kind == uptime && found.kind != uptime) {
			at = found
		}
		rest = after
	}
	message := strings.TrimLeft(rest, " ")
	if at.kind == timeless && !strings.HasPrefix(message, "GC(") || at.kind == local {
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

func (d *draft) pause(message string, millis float64) {
	d.Source, d.Level, d.Kind, d.Message = "gc", "INFO", "pause", message
	d.PauseMS = event.NumberOf(math.Round(min(millis, 1e10)*1e4) / 1e4)
}

// decimal reads a number that the JVM has written in its locale.
func decimal(text string) float64 {
	value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value
}

func readDecoration(text string) stamp {
	at, length := readStamp(text)
	if length == len(text) {
		return at
	}
	figure := strings.TrimRight(text, "mns")
	if figure == "" || len(figure) > 16 || strings.Trim(figure, "0123456789.,") != "" {
		return stamp{}
	}
	const yearsOfUptime = 1e12
	switch value := decimal(figure); text[len(figure):] {
	case "s":
		return stamp{uptime, int64(math.Round(min(value*1e3, yearsOfUptime)))}
	case "ns":
		return stamp{uptime, int64(value / 1e6)}
	case "ms":
		if value > yearsOfUptime {
			return stamp{exact, int64(value)}
		}
		return stamp{uptime, int64(value)}
	}
	return stamp{}
}
