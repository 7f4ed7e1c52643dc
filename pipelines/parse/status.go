package parse

import (
	"regexp"
	"strings"
)

// statusLayout is what Log4j prints to the console about itself, which includes the appender's complaints:
//
//	2026-12-25T08:59:22.480338247Z helio-appender-sender ERROR message
var statusLayout = layout{begin: beginStatus, openEnded: true, finish: separateStack}

var statusLabels = regexp.MustCompile(`^ ([A-Za-z][^,|]{0,80}?) (TRACE|DEBUG|INFO|WARN|ERROR|FATAL) `)

func beginStatus(line string, d *draft) lineRole {
	at, length := readStamp(line)
	if length == 0 {
		return unknown
	}
	labels := statusLabels.FindStringSubmatch(line[length:])
	if labels == nil {
		return unknown
	}
	d.at, d.written, d.layoutName = at, line[:length], "Log4j's status"
	d.Source, d.Thread, d.Level = "other", labels[1], labels[2]
	d.Message = strings.TrimLeft(line[length+len(labels[0]):], " ")
	return begins
}
