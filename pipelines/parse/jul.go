package parse

import (
	"regexp"
	"strings"
	"time"
)

// julLayout is that of java.util.logging, which Solr used up to 4.2. The level is on the second line:
//
//	Jan 9, 2013 1:27:47 AM org.apache.solr.core.SolrCore execute
//	INFO: message
var julLayout = layout{rank: 80, begin: beginJUL, open: true, finish: finishJUL}

var julHeader = regexp.MustCompile(`^(\w{3} \d\d?, \d{4} \d\d?:\d\d:\d\d [AP]M) ([\w.$]+)(?: \S+)?$`)

func beginJUL(line string, d *draft) verdict {
	if len(line) < 25 || line[3] != ' ' || !isDigit(line[4]) {
		return unknown
	}
	parts := julHeader.FindStringSubmatch(line)
	if parts == nil {
		return unknown
	}
	wall, err := time.Parse("Jan 2, 2006 3:04:05 PM", parts[1])
	if err != nil {
		return unknown
	}
	d.at, d.written, d.layoutName, d.Source, d.Logger = stamp{local, wall.UnixMilli()}, parts[1], "java.util.logging", "solr", parts[2]
	return begins
}

func finishJUL(d *draft) bool {
	d.Message = strings.TrimPrefix(d.Message, "\n")
	level, message, found := strings.Cut(d.Message, ": ")
	if found && !strings.ContainsAny(level, " \n") {
		d.Level, d.Message = levelAt(level), message
		if d.Level == "" {
			d.Level = "DEBUG"
		}
	}
	return partStack(d)
}
