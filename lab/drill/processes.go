package drill

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"helioscope/platform/component"
	"helioscope/platform/solrapi"
)

// The faults in this file are done to a process. If it dies, supervisord starts it again.

// onNode makes a fault of one of the first two nodes.
func onNode(random *rand.Rand, details string, harm func(context.Context, *testbed, node) error) fault {
	index := random.IntN(2)
	return fault{
		details:  fmt.Sprintf("solr-%d %s", index+1, details),
		duration: logsDuration,
		action: func(ctx context.Context, t *testbed) error {
			return harm(ctx, t, node{t.nodes[index], t.pids["solr"][index]})
		},
	}
}

// node is the Solr node that a fault is done to.
type node struct {
	client *solrapi.Client
	pid    int
}

func (n node) alive() bool { return syscall.Kill(n.pid, 0) == nil }

func planNodeLost(random *rand.Rand) fault {
	return onNode(random, "is killed", func(ctx context.Context, _ *testbed, n node) error {
		err := syscall.Kill(n.pid, syscall.SIGKILL)
		<-ctx.Done()
		return err
	})
}

func planProcessStall(random *rand.Rand) fault {
	duration := time.Duration(between(random, 25, 45)) * time.Second
	f := onNode(random, "is frozen", func(ctx context.Context, _ *testbed, n node) error { return freeze(ctx, n.pid) })
	f.duration = duration
	return f
}

func planZooKeeperUnavailable(random *rand.Rand) fault {
	return fault{
		details:  "a majority of the ensemble is frozen",
		duration: time.Duration(between(random, 40, 55)) * time.Second,
		action: func(ctx context.Context, t *testbed) error {
			servers := t.pids["zookeeper"]
			return freeze(ctx, servers[:len(servers)/2+1]...)
		},
	}
}

// freeze stops processes until the context ends. A shell sends the signals, and lets the processes go on when its input
// closes. That also happens if helio is killed, so none stays frozen.
func freeze(ctx context.Context, pids ...int) error {
	const script = `trap '' HUP INT TERM; kill -STOP "$@"; read -r _; kill -CONT "$@"`
	shell := exec.CommandContext(context.WithoutCancel(ctx), "/bin/sh", "-c", script, "sh")
	for _, pid := range pids {
		shell.Args = append(shell.Args, strconv.Itoa(pid))
	}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := shell.StdinPipe()
	if err != nil {
		return err
	}
	if err := shell.Start(); err != nil {
		return fmt.Errorf("freeze %v: %w", pids, err)
	}
	<-ctx.Done()
	return errors.Join(input.Close(), shell.Wait())
}

// planGCPressure asks for heap histograms, each of which starts with a full collection.
func planGCPressure(random *rand.Rand) fault {
	inARow := between(random, 4, 8)
	details := fmt.Sprintf("is asked for %d heap histograms at a time", inARow)
	return onNode(random, details, func(ctx context.Context, t *testbed, n node) error {
		java := component.Cache{Dir: t.m.Home.Cache}.Locate(component.JDK).Program
		jcmd := filepath.Join(filepath.Dir(java), "jcmd")
		for ctx.Err() == nil {
			command := exec.CommandContext(context.WithoutCancel(ctx), jcmd, strconv.Itoa(n.pid), "-f", os.Stdin.Name())
			command.Stdin = strings.NewReader(strings.Repeat("GC.class_histogram\n", inARow))
			output, err := command.CombinedOutput()
			if err != nil && ctx.Err() == nil {
				return fmt.Errorf("jcmd: %w: %.300s", err, output)
			}
		}
		return nil
	})
}

// planOutOfMemory raises group.limit until the node dies. Solr makes room for that many documents in each group, up to the
// size of its index.
func planOutOfMemory(random *rand.Rand) fault {
	const documents = 30_000
	firstLimit, rows := between(random, 5, 50), strconv.Itoa(100_000*between(random, 1, 20))
	details := fmt.Sprintf("is asked for %s groups of %d documents, and then ever larger ones", rows, firstLimit)
	f := onNode(random, details, func(ctx context.Context, t *testbed, n node) error {
		params := url.Values{"q": {"*:*"}, "distrib": {"false"}, "group": {"true"}, "group.field": {"id"}, "rows": {rows}, "fl": {"id"}}
		for limit := firstLimit; limit < 4*documents && ctx.Err() == nil && n.alive(); limit *= 4 {
			params.Set("group.limit", strconv.Itoa(limit))
			t.send(ctx, n.client, search(params))
			time.Sleep(time.Second)
		}
		<-ctx.Done()
		if errors.Is(ctx.Err(), context.DeadlineExceeded) && n.alive() {
			return errors.New("the node has too much heap to run out of it; lower solr.heap for this drill")
		}
		return nil
	})
	f.collection.documents = documents
	return f
}
