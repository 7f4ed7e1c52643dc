// Package audit records who changed which cluster, and with what outcome, in the logs of the cluster's meta node.
package audit

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/cluster"
	"helioscope/platform/progress"
)

// Operator returns the name of the person who runs this command.
func Operator() string {
	name := fmt.Sprint("uid-", os.Getuid())
	current, err := user.Current()
	if err == nil {
		name = current.Username
	}
	return cmp.Or(os.Getenv("HELIO_OWNER"), os.Getenv("SUDO_USER"), name)
}

// Action is a change that an operator asks for.
type Action struct {
	// Name is the command, such as "restart" or "collection delete".
	Name string
	// Detail is the command's object, such as a collection's name. It must hold no secret.
	Detail string
}

// Log is the audit log of one home. The zero Log records nothing.
type Log struct {
	Home   cluster.Home
	Report *progress.Reporter
	// Ingest posts events, one on each line, to a meta node.
	Ingest func(ctx context.Context, meta *cluster.Cluster, events []byte) error
}

// Record runs a change, and records its start and its outcome. It takes no lock. Events wait on disk until the meta
// node takes them, and a failure to record them is only a warning.
func (l Log) Record(ctx context.Context, c *cluster.Cluster, action Action, change func() error) error {
	return l.RecordEach(ctx, []*cluster.Cluster{c}, action, change)
}

// RecordEach is Record for one change to several clusters.
func (l Log) RecordEach(ctx context.Context, clusters []*cluster.Cluster, action Action, change func() error) error {
	if l.Ingest == nil {
		return change()
	}
	run := actionRun{Action: action, id: "action" + strings.ToLower(rand.Text()), began: time.Now()}
	// After a detach or a destroy, only this list still says which meta node the outcome belongs to.
	before, _ := l.Home.List()
	for _, c := range clusters {
		l.spool(run.event(c, 1, "INFO", "started"), metaOf(before, c), c.Name)
	}
	l.forward(before)
	var delivering sync.WaitGroup
	delivering.Go(func() { l.deliver(ctx, before) })

	err := change()
	interrupted := ctx.Err() != nil
	took := time.Since(run.began)

	delivering.Wait()
	after, _ := l.Home.List()
	for _, c := range clusters {
		l.spool(run.outcome(c, took, err, interrupted), metaOf(after, c), metaOf(before, c), c.Name)
	}
	l.forward(after)
	l.deliver(ctx, after)
	return err
}

// metaOf names the meta node that has a cluster's logs, or returns "". An ensemble's are with those of its clusters.
func metaOf(all []*cluster.Cluster, c *cluster.Cluster) string {
	if c.Role == cluster.Meta {
		return c.Name
	}
	for _, other := range all {
		if other.Meta != "" && (other.Name == c.Name || other.ZooKeeper == c.Name) {
			return other.Meta
		}
	}
	return ""
}

// actionRun is one run of an action. Its events share the id as their rid.
type actionRun struct {
	Action
	id    string
	began time.Time
}

func (r actionRun) event(c *cluster.Cluster, number int, level, outcome string) event.Event {
	machine, _ := os.Hostname()
	what := strings.TrimSpace(r.Name + " " + r.Detail)
	e := event.Event{
		ID: fmt.Sprintf("%s-%s-%d", r.id, c.Name, number), Time: time.Now(), RID: r.id, Cluster: c.Name, Host: machine,
		Origin: "meta", Source: "other", Level: level, Logger: "helio.action", Kind: "action",
		Message: fmt.Sprintf("%s on %s by %s: %s", what, c.Name, Operator(), outcome),
		Extra: []event.Field{
			event.TextField("operator", Operator()), event.TextField("action", r.Name), event.TextField("outcome", outcome),
		},
	}
	if r.Detail != "" {
		e.Extra = append(e.Extra, event.TextField("detail", r.Detail))
	}
	return e
}

func (r actionRun) outcome(c *cluster.Cluster, took time.Duration, err error, interrupted bool) event.Event {
	level, outcome := "INFO", "succeeded"
	if err != nil {
		// It is not an ERROR, because a refused command is no fault of the cluster's and must not count among its errors.
		level, outcome = "WARN", "failed"
		if interrupted {
			outcome = "interrupted"
		}
	}
	e := r.event(c, 2, level, outcome)
	// Times are kept to the millisecond, and the outcome must sort after the start.
	e.Time = r.began.Add(max(took, 10*time.Millisecond))
	e.Message += fmt.Sprintf(" after %.1fs", took.Seconds())
	e.Extra = append(e.Extra, event.Field{Name: "duration_ms", JSON: strconv.AppendInt(nil, took.Milliseconds(), 10)})
	if err != nil {
		reason := fmt.Sprintf("%.4000s", err)
		e.Message += ": " + reason
		e.Extra = append(e.Extra, event.TextField("error", reason))
	}
	return e
}
