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

// A foreign member keeps its own unit. All that helio changes of its installation is one line in its include file.

// HookLine is that line. -O keeps root, who may run Solr's script too, from reading a file that Solr's user can write.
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
	before, err := r.do(ctx, member.Host, "read "+include, script("read.sh", include))
	after := withHook(before, line)
	if err == nil && after != before {
		command := script("replace.sh", include, strconv.Itoa(len(after)))
		command.Stdin = strings.NewReader(after)
		_, err = r.do(ctx, member.Host, "write "+include, command)
	}
	return err
}

// controlForeign runs foreign.sh, and returns the node's process afterwards.
func (r *Runner) controlForeign(ctx context.Context, verb string, member cluster.Member) (service.Process, error) {
	output, err := r.do(ctx, member.Host, verb+" "+member.Foreign.Unit, script("foreign.sh", verb, member.Foreign.Unit, strconv.Itoa(member.Ports["http"])))
	facts := readFacts(output)
	process := service.Process{Fingerprint: facts["Fingerprint"]}
	process.PID, _ = strconv.Atoi(facts["PID"])
	process.Started = process.PID != 0 || facts["ActiveState"] == "active" || facts["ActiveState"] == "activating"
	_, hooked := facts["Fingerprint"]
	if !hooked {
		process.Fingerprint = service.Service{Site: r.Site(member)}.Fingerprint()
	}
	return process, err
}
