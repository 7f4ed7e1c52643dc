package lifecycle

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"helioscope/pipelines/event"
	"helioscope/platform/cluster"
)

// Action is a change that an operator asks for.
type Action struct {
	// Name is the command, such as "restart" or "collection delete".
	Name string
	// Detail is what it is done to or with. It holds no secret.
	Detail string
}

// Act runs a change, and records its start and its outcome in the logs of the cluster's meta node.
// It takes no lock, and a failure to record is only a warning.
func (m *Manager) Act(ctx context.Context, c *cluster.Cluster, action Action, change func() error) error {
	return m.ActOnEach(ctx, []*cluster.Cluster{c}, action, change)
}

// ActOnEach is Act for one change to several clusters.
func (m *Manager) ActOnEach(ctx context.Context, clusters []*cluster.Cluster, action Action, change func() error) error {
	if m.DryRun || m.Ingest == nil {
		return change()
	}
	run := actionRun{Action: action, id: "action" + strings.ToLower(rand.Text()), began: time.Now()}
	// After a detach or a destroy, nothing else says where the outcome belongs.
	before, _ := m.Home.List()
	for _, c := range clusters {
		m.spool(run.event(c, 1, "INFO", "started"), metaOf(before, c), c.Name)
	}
	m.forwardActions(before)
	announced := make(chan struct{})
	go func() {
		defer close(announced)
		m.deliverActions(ctx, before)
	}()
	err := change()
	interrupted, took := ctx.Err() != nil, time.Since(run.began)
	<-announced
	after, _ := m.Home.List()
	for _, c := range clusters {
		m.spool(run.outcome(c, took, err, interrupted), metaOf(after, c), metaOf(before, c), c.Name)
	}
	m.forwardActions(after)
	m.deliverActions(ctx, after)
	return err
}

// metaOf names the meta node that has a cluster's logs, or "". An ensemble goes by the clusters that use it.
func metaOf(all []*cluster.Cluster, c *cluster.Cluster) string {
	if c.Role == cluster.Meta {
		return c.Name
	}
	at := slices.IndexFunc(all, func(other *cluster.Cluster) bool {
		return other.Meta != "" && (other.Name == c.Name || other.ZooKeeper == c.Name)
	})
	if at < 0 {
		return ""
	}
	return all[at].Meta
}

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
		Extra:   []event.Field{event.TextField("operator", Operator()), event.TextField("action", r.Name), event.TextField("outcome", outcome)},
	}
	if r.Detail != "" {
		e.Extra = append(e.Extra, event.TextField("detail", r.Detail))
	}
	return e
}

func (r actionRun) outcome(c *cluster.Cluster, took time.Duration, err error, interrupted bool) event.Event {
	level, outcome := "INFO", "succeeded"
	if err != nil {
		// Not ERROR: a refusal is no fault of the cluster's, and must not count among its errors.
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
