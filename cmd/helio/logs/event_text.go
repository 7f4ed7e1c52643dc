package logs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"helioscope/pipelines/event"
	"helioscope/platform/render"
)

// eventText indents every line but the first, so that no text in an event can be mistaken for another event.
func eventText(e *event.Event, time string) string {
	where := strings.Trim(e.Cluster+"/"+cmp.Or(e.Node, e.Host), "/")
	class := e.Logger[strings.LastIndexByte(e.Logger, '.')+1:]
	head := []string{time, fmt.Sprintf("%-5s", e.Level), where, cmp.Or(e.Core, e.Collection), class}
	head = slices.DeleteFunc(head, func(column string) bool { return column == "" })
	body := strings.TrimRight(e.Message+"\n"+e.Stack, "\n")
	return render.OneLine(strings.Join(head, " ")) + " " + strings.ReplaceAll(render.Printable(body), "\n", "\n    ")
}
