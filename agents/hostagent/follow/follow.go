// Package follow ships log files as they grow, with no repeat, and no loss that the ledger does not show.
//
// The files are their own spool: no more is read until the broker has confirmed what was. Each message is saved, with
// the places that it reaches, before it is sent. After a crash it is sent again with the same ids, which overwrite.
package follow

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-faster/jx"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/delay"
	"helioscope/platform/disk"
)

const (
	pollInterval      = 500 * time.Millisecond
	heartbeatInterval = 5 * time.Second
	retryInterval     = 2 * time.Second
	goodbyePatience   = 3 * time.Second
	// messageBytes is about how much is sent at once.
	messageBytes = 256 << 10
)

// Config says which files to follow, and where to.
type Config struct {
	Cluster string           `json:"cluster"`
	Host    string           `json:"host"`
	Logs    []Log            `json:"logs"`
	Broker  rabbitmq.Account `json:"broker"`
	// Authority is the certificate, in PEM, that signed the broker's. With one, it uses TLS.
	Authority string `json:"authority,omitempty"`
	StateDir  string `json:"state_dir"`
}

// Log is a file and those that it is rotated to.
type Log struct {
	// Pattern is a glob. Packed files are passed over.
	Pattern string `json:"pattern"`
	Node    string `json:"node"`
	// Console says that it is a process's own output. Any text is then an event, but for Solr's log, which the appender ships.
	Console bool `json:"console,omitempty"`
}

// sender returns nil when the message is safe.
type sender func(ctx context.Context, message []byte) error

type follower struct {
	config Config
	send   sender
	now    func() time.Time
	state  state
	files  files
	// message has the events that have been read since the last was saved.
	message  jx.Writer
	lastBeat time.Time
}

// Run follows until the context ends. It waits out whatever fails, and logs that once.
func Run(ctx context.Context, config Config) {
	broker := &publisher{config: config}
	defer broker.close()
	for complaint := ""; ctx.Err() == nil; delay.For(ctx, retryInterval) {
		f := &follower{config: config, send: broker.sendUntilConfirmed, now: time.Now}
		if err := f.run(ctx); ctx.Err() == nil && err.Error() != complaint {
			complaint = err.Error()
			slog.Error("logs are not being shipped", "cluster", config.Cluster, "error", err)
		}
	}
}

func (f *follower) run(ctx context.Context) error {
	unlock, err := disk.Lock(ctx, filepath.Join(f.config.StateDir, "lock"), func() {})
	if err != nil {
		return err
	}
	defer unlock()
	defer f.files.close()
	for err = f.resume(ctx); err == nil && ctx.Err() == nil; {
		var more bool
		more, err = f.step(ctx)
		if !more {
			delay.For(ctx, pollInterval)
		}
	}
	if ctx.Err() == nil || f.lastBeat.IsZero() {
		return errors.Join(err, ctx.Err())
	}
	goodbye, cancel := context.WithTimeout(context.WithoutCancel(ctx), goodbyePatience)
	defer cancel()
	return f.endStream(goodbye, event.Stopped)
}

// resume ends the last run's stream, and starts this one's.
func (f *follower) resume(ctx context.Context) (err error) {
	f.state, err = loadState(f.config.StateDir)
	if err != nil {
		return err
	}
	if err := f.endStream(ctx, event.Crashed); err != nil {
		return err
	}
	f.state.Stream, f.state.Seq = strings.ToLower(rand.Text()[:16]), 0
	f.files = files{logs: f.config.Logs, remembered: f.state.Files, emit: f.add, lose: f.addGap, lookout: newLookout(f.config.Logs, f.state)}
	return f.state.save(f.config.StateDir)
}

func (f *follower) endStream(ctx context.Context, how string) error {
	if f.state.Stream == "" {
		return nil
	}
	if err := f.deliver(ctx, how); err != nil {
		return err
	}
	f.state.Stream = ""
	return f.state.save(f.config.StateDir)
}

// step ships what the files have gained, up to one message of it.
func (f *follower) step(ctx context.Context) (more bool, _ error) {
	f.message.Reset()
	moved, more := f.files.read(f.now(), func() bool { return len(f.message.Buf) >= messageBytes })
	f.state.Unconfirmed = string(f.message.Buf)
	if moved || f.state.Unconfirmed != "" {
		f.state.Files, f.state.Seen = f.files.places(), slices.Clone(f.files.lookout.seen)
		if err := f.state.save(f.config.StateDir); err != nil {
			// Nothing of it is sent, and the next run reads it again.
			f.lastBeat = time.Time{}
			return false, err
		}
	}
	if f.state.Unconfirmed == "" && f.now().Sub(f.lastBeat) < heartbeatInterval {
		return more, nil
	}
	return more, f.deliver(ctx, event.Running)
}

func (f *follower) add(log Log, e *event.Event) {
	if log.Console && e.Source == "solr" {
		return
	}
	f.state.Seq++
	e.Stream, e.Seq, e.ID = f.state.Stream, f.state.Seq, fmt.Sprintf("%s-%010d", f.state.Stream, f.state.Seq)
	e.Cluster, e.Host, e.Node, e.Origin = f.config.Cluster, f.config.Host, log.Node, event.OriginAgent
	// A crash file has the whole environment.
	enrich.MaskEvent(e)
	e.Write(&f.message)
	f.message.Comma()
}

// addGap leaves out a number, which the ledger then shows as missing. Nobody can count a lost file's events.
func (f *follower) addGap(lost loss) {
	f.state.Seq++
	f.add(lost.log, lost.notice(f.now()))
}

// sendWatching keeps an eye on the files for as long as the broker takes, which can be many rotations.
func (f *follower) sendWatching(ctx context.Context, message []byte) error {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	sending, sent := context.WithCancel(ctx)
	defer sent()
	watcher.Go(func() {
		for delay.For(sending, pollInterval) {
			f.files.lookout.watch(f.now())
		}
	})
	return f.send(ctx, message)
}

// deliver sends the unconfirmed events, if there are any, and a heartbeat.
func (f *follower) deliver(ctx context.Context, state string) error {
	f.lastBeat = f.now()
	beat := event.Heartbeat{
		Stream: f.state.Stream, Time: f.lastBeat.UTC(), Cluster: f.config.Cluster, Host: f.config.Host, Node: f.config.Host + event.AgentSuffix,
		State: state, LastSeq: f.state.Seq, SentSeq: f.state.Seq,
	}
	if state == event.Crashed {
		// The ledger orders runs by their last heartbeats, and the next run's first follows at once.
		beat.Time, f.lastBeat = beat.Time.Add(-time.Second), time.Time{}
	}
	if err := f.sendWatching(ctx, fmt.Appendf(nil, "[%s%s]", f.state.Unconfirmed, beat.Record())); err != nil {
		return err
	}
	f.state.Unconfirmed = ""
	return nil
}
