package evidence

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/parse"
)

// A file does not name its node. Until finish, Node is then unnamed, the file's path without its rotation, and its host.
const unnamed = "\x00"

var (
	ownName  = regexp.MustCompile(`/live_nodes/(\S+)`)
	inThread = regexp.MustCompile(`processing-(?:n:)?([\w.-]+:\d+_solr)`)
)

func writerOf(e *event.Event) string {
	if e.Node != "" {
		return e.Node
	}
	return unnamed + strings.TrimSuffix(parse.Unrotated(extra(e, "file"))+" "+e.Host, " ")
}

// nameNodes gives a Solr log the name that its node has in it. A GC log or a crash file is of the node whose log has
// the most similar path.
func (ev *Evidence) nameNodes() {
	names := map[string]string{}
	for _, line := range ev.Lines {
		if !strings.HasPrefix(line.Node, unnamed) || line.Source != "solr" {
			continue
		}
		found := inThread.FindStringSubmatch(line.Thread)
		if line.Is == enrich.Joined {
			found = ownName.FindStringSubmatch(line.Message)
		}
		names[line.Node] = cmp.Or(names[line.Node], line.Node[len(unnamed):])
		if found != nil {
			names[line.Node] = found[1]
		}
	}
	logs := slices.Sorted(maps.Keys(names))
	rename := func(node *string) {
		if !strings.HasPrefix(*node, unnamed) {
			return
		}
		if names[*node] == "" {
			names[*node] = cmp.Or(names[nearest(*node, logs)], (*node)[len(unnamed):])
		}
		*node = names[*node]
	}
	for _, line := range slices.Concat(ev.Lines, ev.LastRequests) {
		if line.Source == "zookeeper" {
			line.Node = strings.TrimPrefix(line.Node, unnamed)
		}
		rename(&line.Node)
	}
	for i := range ev.Silences {
		rename(&ev.Silences[i].Node)
	}
	for i := range ev.PausesLogged {
		rename(&ev.PausesLogged[i])
	}
}

// nearest is the path that starts most like own, or "" if two do so equally.
func nearest(own string, paths []string) (best string) {
	most := -1
	for _, path := range paths {
		shared := 0
		for shared < min(len(own), len(path)) && own[shared] == path[shared] {
			shared++
		}
		if shared > most {
			best, most = path, shared
		} else if shared == most {
			best = ""
		}
	}
	return best
}
