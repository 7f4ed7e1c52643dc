package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

// maxOutput is kept of each of a host's two streams.
const maxOutput = 16 << 20

// PickHosts finds hosts by their name, by a member's, or by their number from 1. No name at all means every host.
func PickHosts(c *cluster.Cluster, names ...string) (hosts []cluster.Host, _ error) {
	switch {
	case !c.Remote():
		return nil, fmt.Errorf("%s runs on this machine, so it has no host to log in to; `helio status %[1]s --json` shows its folders", c.Name)
	case !c.HasLogins():
		return nil, fmt.Errorf("%s was adopted by a bundle, so helio has no login on its hosts; use ssh itself", c.Name)
	case len(c.Hosts) == 0:
		return nil, fmt.Errorf("%s has no machines yet; run `helio %s new %[1]s` to finish creating it", c.Name, c.Role.Command())
	case len(names) == 0:
		return c.Hosts, nil
	}
	var known []string
	for _, host := range c.Hosts {
		known = append(known, host.Name)
	}
	for _, name := range names {
		at := slices.Index(known, name)
		if at < 0 {
			at = slices.Index(known, c.Member(name).Host)
		}
		number, err := strconv.Atoi(name)
		if at < 0 && err == nil && number >= 1 && number <= len(known) {
			at = number - 1
		}
		if at < 0 {
			return nil, fmt.Errorf("%s has no host or member %.100q; its hosts are %s", c.Name, name, strings.Join(known, ", "))
		}
		if !slices.ContainsFunc(hosts, func(host cluster.Host) bool { return host.Name == known[at] }) {
			hosts = append(hosts, c.Hosts[at])
		}
	}
	return hosts, nil
}

var programName = regexp.MustCompile(`^\s*([\w./-]+)(\s|$)`)

// ProgramOf is as much of a command as may be recorded: its first word, unless that sets a variable.
func ProgramOf(words []string) string {
	match := programName.FindStringSubmatch(strings.Join(words, " "))
	if match != nil {
		return match[1]
	}
	return ""
}

// Outcome is how a command ended on one host.
type Outcome struct {
	Host string `json:"host"`
	// ExitCode is -1, and Error says why, if it did not run to its end.
	ExitCode  int    `json:"exit_code"`
	Error     string `json:"error,omitempty"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	Truncated bool   `json:"truncated,omitempty"`
}

// Exec runs a command on hosts at once. One word is a script for the shell, and several are a program with its arguments.
func (m *Manager) Exec(ctx context.Context, hosts []cluster.Host, words []string, asRoot bool) []Outcome {
	outcomes := make([]Outcome, len(hosts))
	_ = together(hosts, func(i int, host cluster.Host) error {
		var stdout, stderr capped
		command := remote.Command{Script: `exec "$@"`, Args: words, Root: asRoot, Stdout: &stdout, Stderr: &stderr}
		if len(words) == 1 {
			command.Script, command.Args = words[0], nil
		}
		err := m.SSH.Host(host).Run(ctx, command)
		outcomes[i] = Outcome{Host: host.Name, Stdout: string(stdout.kept), Stderr: string(stderr.kept), Truncated: stdout.cut || stderr.cut}
		exit, ran := errors.AsType[*remote.ExitError](err)
		if ran {
			outcomes[i].ExitCode = exit.Code
		} else if err != nil {
			outcomes[i].ExitCode, outcomes[i].Error = -1, err.Error()
		}
		return nil
	})
	return outcomes
}

type capped struct {
	kept []byte
	cut  bool
}

func (c *capped) Write(more []byte) (int, error) {
	room := min(len(more), maxOutput-len(c.kept))
	c.kept, c.cut = append(c.kept, more[:room]...), c.cut || room < len(more)
	return len(more), nil
}
