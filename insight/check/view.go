package check

import (
	"fmt"
	"slices"
	"strings"

	"helioscope/insight/check/snapshot"
	"helioscope/platform/render"
)

// section is the findings of one check at one severity. The terminal and the page both show a report in sections.
type section struct {
	// Finding is the first.
	Finding
	Entries []entry
	Count   int
}

// entry is the findings that differ only in their subjects.
type entry struct {
	Subjects     []string
	Summary, Fix string
}

func (r Report) sections() (sections []section) {
	var entries map[[2]string]int
	for _, f := range r.Findings {
		last := len(sections) - 1
		if last < 0 || sections[last].Check != f.Check || sections[last].Severity != f.Severity {
			sections, entries = append(sections, section{Finding: f}), map[[2]string]int{}
		}
		s, key := &sections[len(sections)-1], [2]string{f.Summary, f.Fix}
		at, found := entries[key]
		if !found {
			at, entries[key] = len(s.Entries), len(s.Entries)
			s.Entries = append(s.Entries, entry{Summary: f.Summary, Fix: f.Fix})
		}
		s.Entries[at].Subjects = append(s.Entries[at].Subjects, f.Subject)
		s.Count++
	}
	return sections
}

// gapGroup is all that went unchecked for one reason.
type gapGroup struct {
	Reason           string
	Failed           bool
	Checks, Subjects []string
}

// gapGroups has the failures first.
func (r Report) gapGroups() (groups []gapGroup) {
	for _, gap := range r.NotChecked {
		at := slices.IndexFunc(groups, func(g gapGroup) bool { return g.Reason == gap.Reason })
		if at < 0 {
			at, groups = len(groups), append(groups, gapGroup{Reason: gap.Reason})
		}
		g := &groups[at]
		g.Failed = g.Failed || gap.Failed
		g.Checks, g.Subjects = append(g.Checks, gap.Check), append(g.Subjects, gap.Subject)
	}
	var failed, others []gapGroup
	for _, g := range groups {
		slices.Sort(g.Subjects)
		g.Checks, g.Subjects = slices.Compact(g.Checks), slices.Compact(g.Subjects)
		if g.Failed {
			failed = append(failed, g)
		} else {
			others = append(others, g)
		}
	}
	return append(failed, others...)
}

// ignoredGroup is the findings of one check that are ignored for one reason.
type ignoredGroup struct {
	Check, Reason string
	Subjects      []string
}

func (r Report) ignoredGroups() (groups []ignoredGroup) {
	for _, f := range r.Ignored {
		at := slices.IndexFunc(groups, func(g ignoredGroup) bool { return g.Check == f.Check && g.Reason == f.Reason })
		if at < 0 {
			at, groups = len(groups), append(groups, ignoredGroup{Check: f.Check, Reason: f.Reason})
		}
		groups[at].Subjects = append(groups[at].Subjects, f.Subject)
	}
	return groups
}

// heading says what was checked.
func (r Report) heading() string {
	if r.Mode == snapshot.Folder {
		return fmt.Sprintf("%s: %s", r.Target, render.Counted(r.Indexes, "configset"))
	}
	kind := "standalone Solr"
	if r.Mode == snapshot.Cloud {
		kind = "SolrCloud"
	}
	kind = strings.TrimSpace(kind + " " + strings.Join(r.Versions, " and "))
	return fmt.Sprintf("%s: %s, %s, %s read", r.Target, kind, render.Counted(r.Nodes, "node"), render.Counted(r.Cores, "core"))
}

func (r Report) count(severity Severity) (count int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			count++
		}
	}
	return count
}

// incomplete counts the checks that could not judge some subject.
func (r Report) incomplete() int {
	checks := map[string]bool{}
	for _, gap := range r.NotChecked {
		checks[gap.Check] = true
	}
	return len(checks)
}
