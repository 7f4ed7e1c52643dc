package metanode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/platform/service"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const (
	probeTimeout  = 10 * time.Second
	retryInterval = 500 * time.Millisecond
	// brokerTimeout is how long a repair waits for the broker to start, or for a full queue to take a message.
	brokerTimeout = 3 * time.Minute
)

// brokerRunner is what a repair needs of a runner.
type brokerRunner interface {
	service.Writer
	service.Observer
	service.Shell
}

// brokerRepair works on the folder of one meta node's broker, on whichever host that is.
type brokerRepair struct {
	manager *lifecycle.Manager
	meta    *cluster.Cluster
	runner  brokerRunner
	// supervisor is nil where a container engine runs the broker.
	supervisor service.Supervisor
	site       service.Site
}

func newBrokerRepair(m *lifecycle.Manager, meta *cluster.Cluster) (brokerRepair, error) {
	runner, err := m.Runner(meta)
	if err != nil {
		return brokerRepair{}, err
	}
	capable, canRepair := runner.(brokerRunner)
	if !canRepair || !meta.HasMember("rabbitmq") {
		return brokerRepair{}, meta.Unfinished("broker")
	}
	supervisor, _ := runner.(service.Supervisor)
	return brokerRepair{m, meta, capable, supervisor, runner.Site(meta.Member("rabbitmq"))}, nil
}

// RepairBroker replaces the data of a broker that has a dead queue or cannot start, and publishes again every message
// that is still in the old data. It deletes nothing, and running it again finishes it.
func RepairBroker(ctx context.Context, m *lifecycle.Manager, meta *cluster.Cluster) error {
	r, err := newBrokerRepair(m, meta)
	if err != nil {
		return err
	}
	damage, err := r.findDamage(ctx)
	if err != nil {
		return err
	}
	if damage != "" {
		m.Report.Say("%s: setting the broker's data aside, as %s", meta.Name, damage)
		if err := r.startAfresh(ctx); err != nil {
			return err
		}
	}
	folders, err := r.unsentFolders(ctx)
	if err != nil {
		return err
	}
	if len(folders) == 0 {
		m.Report.Say("%s: no queue is dead, so there is nothing to repair", meta.Name)
	}
	for _, folder := range folders {
		if err := r.resend(ctx, folder); err != nil {
			return fmt.Errorf("publish the messages in %s again: %w\nNothing was deleted. Run the same command again", folder, err)
		}
	}
	return nil
}

// findDamage says what is wrong with the broker. It returns "" for one that is undamaged, even if it is full or blocked.
func (r brokerRepair) findDamage(ctx context.Context) (string, error) {
	damage, answers := r.probe(ctx)
	if answers {
		return damage, nil
	}
	// It may only have been stopped.
	startErr := r.start(ctx)
	damage, answers = r.probe(ctx)
	if answers {
		return damage, nil
	}
	process, err := r.runner.Process(ctx, r.site.Member)
	if err != nil {
		return "", err
	}
	if r.supervisor == nil || errors.Is(startErr, lifecycle.ErrNotBack) && !process.Running() {
		return "it does not start", ctx.Err()
	}
	return "", cmp.Or(startErr, fmt.Errorf("the broker does not answer; `helio status %s` shows why", r.meta.Name))
}

func (r brokerRepair) probe(ctx context.Context) (damage string, answers bool) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	probe := rabbitmq.NewProbe(fleet.ProducerAccount(r.meta), ConsumerAccount(r.meta), r.meta.Dial)
	defer probe.Close()
	for _, queue := range rabbitmq.Queues {
		err := probe.Check(ctx, queue)
		if rabbitmq.NeedsRepair(err) {
			return fmt.Sprintf("the queue %s is dead", queue.Name), true
		}
		answers = answers || rabbitmq.Answered(err)
	}
	return "", answers
}

// start leaves a container to its engine, which restarts it whenever it exits.
func (r brokerRepair) start(ctx context.Context) error {
	if r.supervisor == nil {
		return nil
	}
	return r.manager.Start(ctx, r.meta)
}

// startAfresh has the broker set its data aside and start with empty queues.
func (r brokerRepair) startAfresh(ctx context.Context) error {
	name := time.Now().UTC().Format("20060102T150405")
	if r.supervisor != nil {
		if err := r.supervisor.Stop(ctx, r.site.Member); err != nil {
			return err
		}
	}
	if err := r.runner.WriteFiles(ctx, r.site, []service.File{rabbitmq.RepairRequest(name)}); err != nil {
		return err
	}
	if err := r.start(ctx); err != nil {
		return fmt.Errorf("%w\nThe broker's messages are kept, and `helio meta repair %s` publishes them", err, r.meta.Name)
	}
	return delay.Poll(ctx, retryInterval, brokerTimeout, func() error {
		folders, err := r.unsentFolders(ctx)
		if err != nil {
			return err
		}
		if !slices.Contains(folders, r.site.Path(path.Join(rabbitmq.SetAsideDir, name))) {
			return fmt.Errorf("the broker has not set its data aside; see %s", r.runner.Output(r.site.Member))
		}
		return nil
	})
}

// sentSuffix marks a folder whose messages the new queues have confirmed.
const sentSuffix = ".sent"

func (r brokerRepair) unsentFolders(ctx context.Context) ([]string, error) {
	parent := r.site.Path(rabbitmq.SetAsideDir)
	var listing strings.Builder
	if err := r.runner.RunScript(ctx, r.site.Member, &listing, `[ ! -d "$1" ] || ls "$1"`, parent); err != nil {
		return nil, fmt.Errorf("list %s: %w", parent, err)
	}
	var folders []string
	for name := range strings.FieldsSeq(listing.String()) {
		if !strings.HasSuffix(name, sentSuffix) {
			folders = append(folders, path.Join(parent, name))
		}
	}
	return folders, nil
}

func (r brokerRepair) resend(ctx context.Context, folder string) error {
	archive, archiveIn := io.Pipe()
	defer func() { _ = archive.Close() }()
	go func() {
		archiveIn.CloseWithError(r.runner.RunScript(ctx, r.site.Member, archiveIn, `tar --create --directory "$1" .`, folder))
	}()
	sender := &resender{meta: r.meta}
	defer sender.disconnect()
	err := r.manager.Report.During("Publishing the messages in "+folder, func() error { return sender.sendArchive(ctx, archive) })
	if err != nil {
		return err
	}
	if err := r.runner.RunScript(ctx, r.site.Member, io.Discard, `mv -T "$1" "$2"`, folder, folder+sentSuffix); err != nil {
		return err
	}
	r.manager.Report.Say("%s: published %d messages again; an event that was stored already replaces itself. "+
		"`helio logs verify` shows whether any are missing, and then %s can be deleted", r.meta.Name, sender.sent, folder+sentSuffix)
	return nil
}
