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
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/parallel"
	"helioscope/platform/remote"
)

// claim.sh releases its lock after four intervals without a heartbeat, as when an operator's laptop drops off the network.
const heartbeatInterval = 15 * time.Second

// stampPath is the file on each host that has the cluster's id and the revision of its record.
func (r *Runner) stampPath() string { return path.Join(r.dirOn(""), ".stamp") }

// Claim implements service.Hosted. It locks every host that answers, so two operators collide if they reach one in common.
func (r *Runner) Claim(ctx context.Context, operator string) (release func(), err error) {
	releases := make([]func(), len(r.cluster.Hosts))
	failures := make([]error, len(r.cluster.Hosts))
	_ = parallel.Each(r.cluster.Hosts, func(i int, host cluster.Host) error {
		releases[i], failures[i] = r.claimHost(ctx, host, operator)
		return nil
	})
	release = func() {
		for _, release := range releases {
			release()
		}
	}
	refusals := slices.DeleteFunc(slices.Clone(failures), func(err error) bool { return err == nil || remote.IsConnectError(err) })
	switch {
	case len(refusals) > 0:
		// The hosts mostly refuse for one reason, so one refusal is enough.
		err = slices.MinFunc(refusals, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	case slices.Contains(failures, nil):
		return release, nil
	default:
		err = errors.Join(failures...)
	}
	release()
	return nil, err
}

// claimHost returns a release function even with an error.
func (r *Runner) claimHost(ctx context.Context, host cluster.Host, operator string) (release func(), err error) {
	// Once it is made, the claim outlasts an interrupt, so that it also covers the command's tidying up.
	holding, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, cancel)
	defer stopWatching()

	heartbeats, heartbeatWriter := io.Pipe()
	answers, answerWriter := io.Pipe()
	command := script("claim.sh", "/run/helio-"+r.cluster.Name+".lock", operator, r.stampPath())
	command.Stdin, command.Stdout = heartbeats, answerWriter
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = answerWriter.CloseWithError(r.pool.Host(host).Run(holding, command))
		_ = heartbeats.Close()
	}()
	go func() {
		for delay.For(holding, heartbeatInterval) {
			_, _ = heartbeatWriter.Write([]byte("."))
		}
	}()
	release = func() {
		_ = heartbeatWriter.Close()
		_ = answers.Close()
		select {
		case <-ended:
		case <-time.After(2 * time.Second):
		}
		cancel()
	}
	return release, r.readVerdict(host, bufio.NewReader(answers))
}

// readVerdict reads the answer of claim.sh, past whatever the login printed before it.
func (r *Runner) readVerdict(host cluster.Host, answers *bufio.Reader) error {
	for {
		line, err := answers.ReadString('\n')
		verdict, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case remote.IsConnectError(err):
			return err
		case err != nil:
			return fmt.Errorf("%s: could not lock %s: %w", host.Name, r.cluster.Name, err)
		case verdict == "held":
			return fmt.Errorf("%s is being changed by %.200s; wait for that to end, and run the same command again", r.cluster.Name, rest)
		case verdict == "claimed":
			return r.checkStamp(host, rest)
		}
	}
}

func (r *Runner) checkStamp(host cluster.Host, stamp string) error {
	if stamp == "" {
		return nil
	}
	c := r.cluster
	var id string
	var revision int
	if _, err := fmt.Sscan(stamp, &id, &revision); err != nil || id != c.ID {
		return fmt.Errorf("%s already has a cluster named %s, which is not this home's; "+
			"choose another name, or use the home that created it. "+
			"If that is lost, stop and remove the units %s* and the folder %s there", host.Name, c.Name, r.unitPrefix(), r.dirOn(""))
	}
	if revision > c.Revision {
		return fmt.Errorf("%s has been changed from another copy of this home (%s has revision %d of its record, and this is %d); "+
			"take the folder clusters/%[1]s from that copy", c.Name, host.Name, revision, c.Revision)
	}
	return nil
}

// Stamp implements service.Hosted. A host that does not answer learns the revision with the next change.
func (r *Runner) Stamp(ctx context.Context) error {
	command := script("stamp.sh", r.stampPath(), fmt.Sprint(r.cluster.ID, " ", r.cluster.Revision))
	return onEach(r.cluster.Hosts, func(host cluster.Host) error {
		if err := r.do(ctx, host.Name, "note the revision", command); !remote.IsConnectError(err) {
			return err
		}
		return nil
	})
}
