package systemd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

// claim.sh lets go after four of these pass in silence, as when an operator's laptop drops off the network.
const heartbeatInterval = 15 * time.Second

func (r *Runner) stampPath() string { return path.Join(r.dirOn(""), ".stamp") }

// Claim implements service.Hosted. It locks every host that answers, so two operators collide if they reach one in common.
func (r *Runner) Claim(ctx context.Context, operator string) (release func(), err error) {
	var mu sync.Mutex
	var releases []func()
	var refusals, silences []error
	_ = r.onEachHost(func(host cluster.Host) error {
		release, err := r.claimHost(ctx, host, operator)
		mu.Lock()
		defer mu.Unlock()
		releases = append(releases, release)
		if remote.IsConnectError(err) {
			silences = append(silences, err)
		} else if err != nil {
			refusals = append(refusals, err)
		}
		return nil
	})
	release = func() {
		for _, release := range releases {
			release()
		}
	}
	switch {
	case refusals != nil:
		err = slices.MinFunc(refusals, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	case len(silences) == len(r.cluster.Hosts):
		err = errors.Join(silences...)
	default:
		return release, nil
	}
	release()
	return nil, err
}

func (r *Runner) claimHost(ctx context.Context, host cluster.Host, operator string) (release func(), err error) {
	// The claim outlasts an interrupt, until the command has tidied up.
	holding, letGo := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, letGo)
	defer stopWatching()

	heartbeats, beat := io.Pipe()
	answers, answer := io.Pipe()
	command := script("claim.sh", "/run/helio-"+r.cluster.Name+".lock", operator, r.stampPath())
	command.Stdin, command.Stdout = heartbeats, answer
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = answer.CloseWithError(r.pool.Host(host).Run(holding, command))
		_ = heartbeats.Close()
	}()
	go func() {
		for {
			select {
			case <-time.After(heartbeatInterval):
				_, _ = beat.Write([]byte("."))
			case <-ended:
				return
			}
		}
	}()
	release = func() {
		_, _ = beat.Close(), answers.Close()
		select {
		case <-ended:
		case <-time.After(2 * time.Second):
		}
		letGo()
	}
	for lines := bufio.NewReader(answers); ; {
		line, err := lines.ReadString('\n')
		switch verdict, rest, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case remote.IsConnectError(err):
			return release, err
		case err != nil:
			return release, fmt.Errorf("%s: could not lock %s: %w", host.Name, r.cluster.Name, err)
		case verdict == "held":
			return release, fmt.Errorf("%s is being changed by %.200s; wait for that to end, and run the same command again", r.cluster.Name, rest)
		case verdict == "claimed":
			return release, r.checkStamp(host, rest)
		}
	}
}

func (r *Runner) checkStamp(host cluster.Host, stamp string) error {
	var id string
	var revision int
	switch c := r.cluster; {
	case stamp == "":
	case second(fmt.Sscan(stamp, &id, &revision)) != nil, id != c.ID:
		return fmt.Errorf("%s already has a cluster named %s, which is not this home's; choose another name, or use the home that created it. "+
			"If that is lost, stop and remove the units %s* and the folder %s there", host.Name, c.Name, r.unitPrefix(), r.dirOn(""))
	case revision > c.Revision:
		return fmt.Errorf("%s has been changed from another copy of this home (%s has revision %d of its record, and this is %d); "+
			"take the folder clusters/%[1]s from that copy", c.Name, host.Name, revision, c.Revision)
	}
	return nil
}

func second(_ int, err error) error { return err }

// Stamp implements service.Hosted. A host that does not answer learns the revision with the next change.
func (r *Runner) Stamp(ctx context.Context) error {
	return r.onEachHost(func(host cluster.Host) error {
		_, err := r.do(ctx, host.Name, "note the revision", script("stamp.sh", r.stampPath(), fmt.Sprint(r.cluster.ID, " ", r.cluster.Revision)))
		if remote.IsConnectError(err) {
			return nil
		}
		return err
	})
}
