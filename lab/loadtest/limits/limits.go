// Package limits takes cores and memory away from Solr for as long as a load test lasts.
package limits

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/remote"
	"helioscope/provisioning/lifecycle"
)

// Command is the helio command that calls Restrict on a host.
const Command = "restrict"

// Limits apply to each host. A field of 0 means no limit.
type Limits struct {
	// Cores is how many cores the host's Solr nodes share.
	Cores int
	// PageCache is the bytes of memory that are left available.
	PageCache uint64
}

// Check refuses a cluster that helio cannot limit. c is nil for one that is known only by its address.
func Check(c *cluster.Cluster) error {
	if c == nil || !c.Has(cluster.ManagedSolr|cluster.ProcessControl) {
		return errors.New("--cores, --heap and --page-cache are for a cluster that helio made, on this machine or over SSH; leave them out")
	}
	return nil
}

// During calls run with the limits in force. A process on each host holds them until its input ends, so they are
// lifted even if this one is killed or its connection is lost.
func (l Limits) During(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, run func(context.Context) error) error {
	if l == (Limits{}) {
		return run(ctx)
	}
	commands, err := l.commands(ctx, m, c)
	if err != nil {
		return err
	}
	limited, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var holders, ready sync.WaitGroup
	defer holders.Wait()
	for host, args := range commands {
		input, release, err := os.Pipe()
		if err != nil {
			return err
		}
		defer release.Close()
		replies, output := io.Pipe()
		holders.Go(func() {
			defer input.Close()
			defer func() { _ = output.Close() }()
			if err := runOn(context.WithoutCancel(ctx), m, c, host, args, input, output); err != nil {
				fail(fmt.Errorf("limit %s: %w", host, err))
			}
			// Only the first cause counts, and none does once run has returned.
			fail(fmt.Errorf("the limits on %s ended early; run the test again", host))
		})
		// Restrict writes a line when the limits are in force.
		ready.Go(func() { _, _ = bufio.NewReader(replies).ReadString('\n') })
	}
	ready.Wait()
	if limited.Err() == nil {
		err = run(limited)
	}
	if limited.Err() != nil {
		return context.Cause(limited)
	}
	return err
}

// commands returns the arguments of the restrict command for each host that has Solr nodes.
func (l Limits) commands(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster) (map[string][]string, error) {
	status, err := m.Status(ctx, c)
	if err != nil {
		return nil, err
	}
	commands := map[string][]string{}
	for _, node := range status.Services {
		if node.Name != "solr" {
			continue
		}
		if node.PID <= 0 {
			return nil, fmt.Errorf("%s is %s; run `helio start %s` first", node.Instance, node.State, c.Name)
		}
		if commands[node.Host] == nil {
			commands[node.Host] = []string{Command, "--cores", fmt.Sprint(l.Cores), "--page-cache", fmt.Sprint(l.PageCache)}
		}
		commands[node.Host] = append(commands[node.Host], fmt.Sprint(node.PID))
	}
	return commands, nil
}

// runOn runs helio on one of the cluster's hosts. If that fails, the error is what it wrote to its standard error.
func runOn(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, host string, args []string, in io.Reader, out io.Writer) error {
	var stderr strings.Builder
	var err error
	if c.Has(cluster.SSHAccess) {
		services, describeErr := m.Describe(c)
		if describeErr != nil {
			return describeErr
		}
		args = append([]string{services[0].Site.Locate(component.Helio).Program}, args...)
		command := remote.Command{Script: `exec "$@"`, Args: args, Root: true, Stdin: in, Stdout: out, Stderr: &stderr}
		err = m.SSH.Host(c.Host(host)).Run(ctx, command)
	} else {
		command := exec.CommandContext(ctx, "/proc/self/exe", args...)
		command.Args[0] = "helio"
		command.Stdin, command.Stdout, command.Stderr = in, out, &stderr
		// In a process group of its own, it gets no Ctrl-C, and keeps the limits while the last step is still being measured.
		command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		err = command.Run()
	}
	message := strings.TrimSpace(strings.TrimPrefix(stderr.String(), "helio: "))
	if err != nil && message != "" {
		return errors.New(message)
	}
	return err
}
