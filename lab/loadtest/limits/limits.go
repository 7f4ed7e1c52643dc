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
	"strconv"
	"strings"
	"sync"
	"syscall"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/remote"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

// Command is the helio command that calls Restrict on a host.
const Command = "restrict"

// Limits apply to each host. A zero leaves that alone.
type Limits struct {
	// Cores are shared by the host's Solr nodes.
	Cores int
	// PageCache is the bytes of memory that are left available.
	PageCache uint64
}

// Check refuses a cluster that helio cannot limit.
func Check(c *cluster.Cluster) error {
	if c == nil || c.Adopted || c.Provider != lifecycle.DefaultProvider && !c.HasLogins() {
		return errors.New("--cores, --heap and --page-cache are for a cluster that helio made, on this machine or over SSH; leave them out")
	}
	return nil
}

// During runs something with the limits in force. A process on each host holds them until its input ends, so they are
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
	for host, words := range commands {
		input, release, err := os.Pipe()
		if err != nil {
			return err
		}
		defer release.Close()
		output, said := io.Pipe()
		holders.Go(func() {
			defer input.Close()
			defer func() { _ = said.Close() }()
			if err := hold(context.WithoutCancel(ctx), m, c, host, words, input, said); err != nil {
				fail(fmt.Errorf("limit %s: %w", host, err))
			}
			fail(fmt.Errorf("the limits on %s ended early; run the test again", host))
		})
		ready.Go(func() { _, _ = bufio.NewReader(output).ReadString('\n') })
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
			commands[node.Host] = []string{Command, "--cores", strconv.Itoa(l.Cores), "--page-cache", strconv.FormatUint(l.PageCache, 10)}
		}
		commands[node.Host] = append(commands[node.Host], strconv.Itoa(node.PID))
	}
	return commands, nil
}

func hold(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, host string, words []string, input io.Reader, output io.Writer) error {
	var complaint strings.Builder
	var err error
	if c.HasLogins() {
		var services []service.Service
		services, err = m.Describe(c)
		if err == nil {
			helio := services[0].Site.Locate(component.Helio).Program
			err = m.SSH.Host(c.Host(host)).Run(ctx, remote.Command{Script: `exec "$@"`, Args: append([]string{helio}, words...), Root: true, Stdin: input, Stdout: output, Stderr: &complaint})
		}
	} else {
		command := exec.CommandContext(ctx, "/proc/self/exe", words...)
		// In a group of its own, Ctrl-C does not reach it while the last step is still being measured.
		command.Stdin, command.Stdout, command.Stderr, command.SysProcAttr = input, output, &complaint, &syscall.SysProcAttr{Setpgid: true}
		command.Args[0] = "helio"
		err = command.Run()
	}
	text := strings.TrimSpace(strings.TrimPrefix(complaint.String(), "helio: "))
	if err != nil && text != "" {
		return errors.New(text)
	}
	return err
}
