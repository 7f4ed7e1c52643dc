package ledger

import (
	"fmt"
	"time"
)

// LossLogger is the logger of the events in which an agent names the files that rotation took before they were read.
const LossLogger = "helio.rotation"

// IsHealthy tells whether no event is missing or stored twice, and no node is silent.
func (r Report) IsHealthy() bool { return r.Missing == 0 && r.Duplicates == 0 && r.Silent == 0 }

// Findings says in sentences what an operator should know about a node's logs. It writes times with showTime.
func (n Node) Findings(showTime func(time.Time) string) (findings []string) {
	add := func(format string, args ...any) { findings = append(findings, fmt.Sprintf(format, args...)) }
	if n.State == Silent {
		add("silent since %s. It is down, or cannot reach the broker, or the indexer is down. "+
			"If it is gone for good, `helio logs retire` says so.", showTime(n.LastHeard))
	}
	if n.Shed > 0 {
		add("shed %d events: its spool was full while the broker was away, which a larger "+
			"appender.spool_size helps, or it still had them when it was retired.", n.Shed)
	}
	if n.Filled > 0 {
		add("%d of the indexed events come from imports that filled its gaps.", n.Filled)
	}
	if n.Missing > 0 && n.IsAgent() {
		add("a file that rotation took before it was read counts as one event, however many it had. "+
			"`helio logs search logger:%s` names those files.", LossLogger)
	}
	if n.Duplicates > 0 {
		add("%d events are stored twice, under another id or another day.", n.Duplicates)
	}
	for _, stream := range n.Streams {
		// An agent loses nothing in a crash, as it saves its events before it sends them.
		if stream.State == Crashed && !n.IsAgent() {
			add("stream %s crashed. What it logged in its last second may be uncounted.", stream.ID)
		}
		for _, gap := range stream.Gaps {
			var when string
			if !gap.After.IsZero() {
				when += ", after " + showTime(gap.After)
			}
			if !gap.Before.IsZero() {
				when += ", before " + showTime(gap.Before)
			}
			add("%d missing, seq %d to %d of stream %s%s", gap.Count, gap.FirstSeq, gap.LastSeq, stream.ID, when)
		}
		unlisted := stream.GapCount - len(stream.Gaps)
		if unlisted > 0 {
			add("%d more gaps in stream %s; --since and --until show them.", unlisted, stream.ID)
		}
	}
	return findings
}
