package parse

import (
	"errors"
	"fmt"
	"regexp"
)

// ErrNoLog is, or is wrapped by, the error for a file in which no line has a known layout.
var ErrNoLog = errors.New("it is not a log of Solr, Jetty, ZooKeeper or the JVM")

// mistakes are the files that people give in place of a log. The first pattern that matches gives the advice.
var mistakes = []struct{ pattern, advice string }{
	{`\A(?:PK\x03\x04|BZh\d1AY|.7zXZ|\(./)`,
		"It looks like a zip, bzip2, xz or zstd archive; unpack it first, as only gzip is read directly"},
	{`\A\s*(?:\[\s*)?\{\s*"`, "It looks like JSON; an event needs a time and a message, and a line or a block of its own"},
	{`\A\s*<`, "It looks like XML or HTML; give the log as plain text"},
	{`(?m)^Full thread dump `, "It looks like a thread dump; give the log of the same time"},
	{`(?m)^\d\d:\d\d:\d\d`, "Its times have no dates; log with %d in the layout"},
	{``, `No line starts with a time and a level, as "2026-01-31 09:03:08.069 INFO" does`},
}

// refuse returns the error for a file that is no log, which says what its start looks like.
func refuse(start []byte) error {
	start = start[:min(len(start), 64<<10)]
	for _, mistake := range mistakes {
		if regexp.MustCompile(mistake.pattern).Match(start) {
			return fmt.Errorf("%w. %s", ErrNoLog, mistake.advice)
		}
	}
	return ErrNoLog
}
