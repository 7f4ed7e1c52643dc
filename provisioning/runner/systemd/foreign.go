package systemd

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// HookLine is the one line that helio adds to an adopted node's solr.in.sh. The node keeps its own unit.
// Root may run Solr's script too, and the test -O keeps root from sourcing a file that Solr's user can write.
func HookLine(site service.Site) string {
	return fmt.Sprintf("[ ! -O %s ] || . %[1]s # Helioscope's agents. Keep this line last.", site.Path(service.HookFile))
}

var hook = regexp.MustCompile(`(?m)\n?^\[ ! -O \S+ \] \|\| \. \S+ # Helioscope's agents\..*\n?`)

// withHook puts a line last in a file, in place of any earlier hook. With no line, it gives back the file as it was before.
func withHook(content, line string) string {
	for at := hook.FindStringIndex(content); at != nil; at = hook.FindStringIndex(content) {
		before, after := content[:at[0]], content[at[1]:]
		if before != "" && after != "" && !strings.HasSuffix(before, "\n") {
			before += "\n"
		}
		content = before + after
	}
	if line == "" {
		return content
	}
	return content + "\n" + line + "\n"
}

func (r *Runner) setHook(ctx context.Context, member cluster.Member, line string) error {
	include := member.Foreign.Include
	before, err := r.output(ctx, member.Host, "read "+include, script("read.sh", include))
	if err != nil {
		return err
	}
	after := withHook(before, line)
	if after == before {
		return nil
	}
	command := script("replace.sh", include, strconv.Itoa(len(after)))
	command.Stdin = strings.NewReader(after)
	return r.do(ctx, member.Host, "write "+include, command)
}

// controlForeign has foreign.sh start, stop or find an adopted node, and returns the node's process afterwards.
func (r *Runner) controlForeign(ctx context.Context, verb string, member cluster.Member) (service.Process, error) {
	command := script("foreign.sh", verb, member.Foreign.Unit, strconv.Itoa(member.Ports["http"]))
	output, err := r.output(ctx, member.Host, verb+" "+member.Foreign.Unit, command)
	facts := readFacts(output)
	fingerprint, hasAgents := facts["Fingerprint"]
	if !hasAgents {
		// A node that runs without the agents matches the empty description that a detached node has.
		fingerprint = service.Service{Site: r.Site(member)}.Fingerprint()
	}
	pid, _ := strconv.Atoi(facts["PID"])
	started := pid != 0 || facts["ActiveState"] == "active" || facts["ActiveState"] == "activating"
	return service.Process{Started: started, PID: pid, Fingerprint: fingerprint}, err
}
