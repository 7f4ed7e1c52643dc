package systemd

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"helioscope/platform/cluster"
	"helioscope/platform/pki"
	"helioscope/platform/service"
	"helioscope/provisioning/runner/systemd/peercopy"
)

// deliver puts one file of this machine on several hosts. It uploads to the first, and each host that has the file
// passes it on, so their number doubles each round. Hosts that cannot reach each other each get an upload.
func (r *Runner) deliver(ctx context.Context, hosts []cluster.Host, from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	digest, err := peercopy.Digest(file)
	if err != nil {
		return err
	}
	name := path.Base(from)
	upload := func(ctx context.Context, host cluster.Host) error {
		return r.report.During(host.Name+": uploading "+name, func() error { return r.upload(ctx, host, from, to, digest) })
	}
	if err := upload(ctx, hosts[0]); err != nil {
		return err
	}
	// idle has the hosts that have the file and are not passing it on at the moment.
	idle := make(chan cluster.Host, len(hosts))
	idle <- hosts[0]
	var isolated atomic.Bool
	group, ctx := errgroup.WithContext(ctx)
	for _, host := range hosts[1:] {
		group.Go(func() error {
			source := <-idle
			passed := false
			if !isolated.Load() {
				err := r.pass(ctx, source, host, to, digest)
				passed = err == nil
				if !passed && ctx.Err() == nil && !isolated.Swap(true) {
					r.report.Say("%s cannot pass %s to %s, so each host gets an upload: %v", source.Name, name, host.Name, err)
				}
			}
			idle <- source
			if !passed {
				return upload(ctx, host)
			}
			r.report.Say("%s: took %s from %s", host.Name, name, source.Name)
			idle <- host
			return nil
		})
	}
	return group.Wait()
}

func (r *Runner) upload(ctx context.Context, host cluster.Host, from, to, digest string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	command := script("upload.sh", to, digest)
	command.Stdin = file
	return r.do(ctx, host.Name, "receive "+path.Base(to), command)
}

// pass has the target fetch a file from the source, which serves it until its standard input ends.
func (r *Runner) pass(ctx context.Context, source, target cluster.Host, file, digest string) error {
	ticket, err := peercopy.NewTicket(source.Address, file, digest)
	if err != nil {
		return err
	}
	untilDone, done := io.Pipe()
	printed, out := io.Pipe()
	offer := script("helio.sh", r.helioPath(), "spread", "offer")
	offer.Stdin, offer.Stdout = io.MultiReader(bytes.NewReader(service.JSON(ticket)), untilDone), out
	ended := make(chan error, 1)
	go func() {
		err := r.pool.Host(source).Run(ctx, offer)
		_ = out.Close()
		ended <- err
	}()
	port, err := bufio.NewReader(printed).ReadString('\n')
	if err == nil {
		ticket.Port, ticket.TLS = strings.TrimSpace(port), pki.Pair{}
		fetch := script("helio.sh", r.helioPath(), "spread", "fetch", file)
		fetch.Stdin = bytes.NewReader(service.JSON(ticket))
		err = r.pool.Host(target).Run(ctx, fetch)
	}
	_ = done.Close()
	_ = printed.Close()
	return errors.Join(<-ended, err)
}
