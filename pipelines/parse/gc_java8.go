package parse

import (
	"regexp"
	"strings"
)

// java8GCLayout is -Xloggc. A pause is a pair of brackets, which can hold others and span lines, and ends in its length:
//
//	2017-01-15T15:49:14.655-0100: 1.594: [GC (Allocation Failure) [ParNew
//	: 87424K->10255K(109248K), 0.0128258 secs] 87424K->10255K(502464K), 0.0134195 secs] [Times: user=0.04]
var java8GCLayout = layout{rank: 30, begin: beginJava8GC, takes: takesJava8GC, explains: java8Detail.MatchString, finish: func(d *draft) bool { return d.PauseMS.Valid }}

var (
	java8Uptime   = regexp.MustCompile(`^(\d{1,9}[.,]\d{3}): (?:#\d+: )?`)
	java8Pause    = regexp.MustCompile(`^\[(?:Full GC|GC(?: pause| remark| cleanup| ?\(|--| ?\[| \d|$)|Pause |ParNew|DefNew)`)
	java8Length   = regexp.MustCompile(`(\d+[.,]\d+) (secs|ms)$`)
	java8Preamble = regexp.MustCompile(`^(?:(?:Java HotSpot\(TM\)|OpenJDK) .* VM \(.*\) for |CommandLine flags: -XX|\{Heap before GC)`)
	java8Detail   = regexp.MustCompile(`^(?:[\s\[{}:,]|Heap|Desired survivor|- age|Memory: |/proc/meminfo|Total time for|Application time|CMS|Before GC|After GC|\d{4}-.* GC log file )`)
)

// cutJava8Stamps takes the date and the uptime, of which a line can have either, both or none.
func cutJava8Stamps(line string) (at stamp, rest string) {
	rest = line
	for range 4 {
		date, length := readStamp(rest)
		if length > 0 && strings.HasPrefix(rest[length:], ": ") {
			at, rest = date, rest[length+len(": "):]
		} else if rest == "" || !isDigit(rest[0]) {
			break
		} else if match := java8Uptime.FindStringSubmatch(rest); match != nil {
			rest = rest[len(match[0]):]
			if at.kind == timeless {
				at = readDecoration(match[1] + "s")
			}
		}
	}
	return at, rest
}

func beginJava8GC(line string, d *draft) verdict {
	at, rest := cutJava8Stamps(line)
	switch {
	case strings.HasPrefix(rest, "[") && java8Pause.MatchString(rest):
		d.at, d.written, d.layoutName, d.Message = at, line[:len(line)-len(rest)], "GC, Java 8", rest
		d.whole = closesPause(rest, d)
		return begins
	case at.kind != timeless && (java8Detail.MatchString(rest) || rest == ""), strings.IndexByte("JOC{", line[0]) >= 0 && java8Preamble.MatchString(line):
		d.at, d.layoutName = at, "GC, Java 8"
		return detail
	}
	return unknown
}

func takesJava8GC(line string, d *draft) (taken, last bool) {
	// The JVM has died in the pause, or the file is torn. Only CMS's remark has another pause in it.
	_, rest := cutJava8Stamps(line)
	nests := strings.Contains(d.Message, "YG occupancy") && d.depth == 1
	if java8Pause.MatchString(rest) && !nests || strings.HasPrefix(rest, "Total time for") {
		return false, false
	}
	return true, closesPause(line, d)
}

func closesPause(line string, d *draft) bool {
	// The lines about the heap have ranges such as [0x01, 0x02).
	if strings.Contains(line, "[0x") {
		return false
	}
	for i := range len(line) {
		if line[i] == '[' {
			d.depth++
		} else if line[i] == ']' {
			d.depth--
			if d.depth > 0 {
				continue
			}
			length := java8Length.FindStringSubmatch(line[max(0, i-40):i])
			if length != nil {
				d.pause(d.Message, decimal(length[1])*map[string]float64{"secs": 1000, "ms": 1}[length[2]])
			}
			return true
		}
	}
	return false
}
