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
)

// These faults strike a process. supervisord starts one again that has died.

// onNode is a fault of one of the first two nodes.
func onNode(random *rand.Rand, details string, lasts time.Duration, strike func(ctx context.Context, s *stage, node int) error) fault {
	node := random.IntN(2)
	return fault{details: fmt.Sprintf("solr-%d %s", node+1, details), lasts: lasts, provoke: func(ctx context.Context, s *stage) error { return strike(ctx, s, node) }}
}

func planNodeLost(random *rand.Rand) fault {
	return onNode(random, "is killed", briefly, func(ctx context.Context, s *stage, node int) error {
		err := syscall.Kill(s.nodePIDs[node], syscall.SIGKILL)
		<-ctx.Done()
		return err
	})
}

func planProcessStall(random *rand.Rand) fault {
	lasts := time.Duration(between(random, 25, 45)) * time.Second
	return onNode(random, "is frozen", lasts, func(ctx context.Context, s *stage, node int) error { return freeze(ctx, s.nodePIDs[node]) })
}

func planZooKeeperUnavailable(random *rand.Rand) fault {
	return fault{
		details: "a majority of the ensemble is frozen", lasts: time.Duration(between(random, 40, 55)) * time.Second,
		provoke: func(ctx context.Context, s *stage) error { return freeze(ctx, s.serverPIDs[:len(s.serverPIDs)/2+1]...) },
	}
}

// freeze stops processes until the context ends. A shell holds them, and lets go when its input closes, which it also
// does if helio is killed.
func freeze(ctx context.Context, pids ...int) error {
	holder := exec.CommandContext(context.WithoutCancel(ctx), "/bin/sh", "-c", `trap '' HUP INT TERM; kill -STOP "$@"; read -r _; kill -CONT "$@"`, "sh")
	for _, pid := range pids {
		holder.Args = append(holder.Args, strconv.Itoa(pid))
	}
	holder.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := holder.StdinPipe()
	if err == nil {
		err = holder.Start()
	}
	if err != nil {
		return fmt.Errorf("freeze %v: %w", pids, err)
	}
	<-ctx.Done()
	return errors.Join(input.Close(), holder.Wait())
}

func planGCPressure(random *rand.Rand) fault {
	inARow := between(random, 4, 8)
	return onNode(random, fmt.Sprintf("is asked for %d heap histograms at a time", inARow), briefly, func(ctx context.Context, s *stage, node int) error {
		jcmd := filepath.Join(filepath.Dir(component.Cache{Dir: s.m.Home.Cache}.Locate(component.JDK).Program), "jcmd")
		for ctx.Err() == nil {
			command := exec.CommandContext(context.WithoutCancel(ctx), jcmd, strconv.Itoa(s.nodePIDs[node]), "-f", os.Stdin.Name())
			command.Stdin = strings.NewReader(strings.Repeat("GC.class_histogram\n", inARow))
			output, err := command.CombinedOutput()
			if err != nil && ctx.Err() == nil {
				return fmt.Errorf("jcmd: %w: %.300s", err, output)
			}
		}
		return nil
	})
}

func planOutOfMemory(random *rand.Rand) fault {
	const documents = 30_000
	first, rows := between(random, 5, 50), strconv.Itoa(100_000*between(random, 1, 20))
	f := onNode(random, fmt.Sprintf("is asked for %s groups of %d documents, and then ever larger ones", rows, first), briefly, func(ctx context.Context, s *stage, node int) error {
		// Solr makes room for the limit in each group, up to the size of its index.
		for limit := first; limit < 4*documents && ctx.Err() == nil; limit *= 4 {
			params := url.Values{"q": {"*:*"}, "distrib": {"false"}, "group": {"true"}, "group.field": {"id"}, "rows": {rows}, "group.limit": {strconv.Itoa(limit)}, "fl": {"id"}}
			s.send(ctx, s.nodes[node], search(params))
			time.Sleep(time.Second)
			if syscall.Kill(s.nodePIDs[node], 0) != nil {
				break
			}
		}
		<-ctx.Done()
		if errors.Is(ctx.Err(), context.DeadlineExceeded) && syscall.Kill(s.nodePIDs[node], 0) == nil {
			return errors.New("the node has too much heap to run out of it; lower solr.heap for this drill")
		}
		return nil
	})
	f.stage.documents = documents
	return f
}
