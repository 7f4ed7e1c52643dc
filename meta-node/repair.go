package metanode

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

const (
	probeTimeout = 10 * time.Second
	// brokerTimeout is how long a repair waits for the broker to start, or for a full queue to take a message.
	brokerTimeout = 3 * time.Minute
)

// brokerRepair works on the folder of one meta node's broker, on whichever host that is.
type brokerRepair struct {
	manager *lifecycle.Manager
	meta    *cluster.Cluster
	runner  service.Runner
	shell   service.Shell
	site    service.Site
}

func newBrokerRepair(m *lifecycle.Manager, meta *cluster.Cluster) (brokerRepair, error) {
	runner, err := m.Runner(meta)
	if err != nil {
		return brokerRepair{}, err
	}
	shell, ok := runner.(service.Shell)
	member := meta.Member("rabbitmq")
	if !ok || member.Name == "" {
		return brokerRepair{}, fmt.Errorf("%s has no broker yet; run `helio meta new %[1]s` to finish creating it", meta.Name)
	}
	return brokerRepair{m, meta, runner, shell, runner.Site(member)}, nil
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

// findDamage returns "" for a broker that is whole, even if it is full or blocked.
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
	if r.site.InContainer || lifecycle.IsNotBack(startErr) && process.PID == 0 {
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
	if r.site.InContainer {
		return nil
	}
	return r.manager.Start(ctx, r.meta)
}

func (r brokerRepair) startAfresh(ctx context.Context) error {
	name := time.Now().UTC().Format("20060102T150405")
	if err := r.runner.Stop(ctx, r.site.Member); err != nil {
		return err
	}
	if err := r.runner.WriteFiles(ctx, r.site, []service.File{rabbitmq.RepairRequest(name)}); err != nil {
		return err
	}
	if err := r.start(ctx); err != nil {
		return fmt.Errorf("%w\nThe broker's messages are kept, and `helio meta repair %s` publishes them", err, r.meta.Name)
	}
	return retry(ctx, func() error {
		folders, err := r.unsentFolders(ctx)
		if err == nil && !slices.Contains(folders, r.site.Path(path.Join(rabbitmq.SetAsideDir, name))) {
			return fmt.Errorf("the broker has not set its data aside; see %s", r.runner.Output(r.site.Member))
		}
		return err
	})
}

func retry(ctx context.Context, step func() error) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, step() },
		backoff.WithBackOff(backoff.NewConstantBackOff(500*time.Millisecond)), backoff.WithMaxElapsedTime(brokerTimeout))
	return err
}

// sentSuffix marks a folder whose messages the new queues have confirmed.
const sentSuffix = ".sent"

func (r brokerRepair) unsentFolders(ctx context.Context) ([]string, error) {
	parent := r.site.Path(rabbitmq.SetAsideDir)
	var listing strings.Builder
	if err := r.shell.RunScript(ctx, r.site.Member, &listing, `[ ! -d "$1" ] || ls "$1"`, parent); err != nil {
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
		archiveIn.CloseWithError(r.shell.RunScript(ctx, r.site.Member, archiveIn, `tar --create --directory "$1" .`, folder))
	}()
	sender := &resender{meta: r.meta}
	defer sender.disconnect()
	err := r.manager.Report.During("Publishing the messages in "+folder, func() error { return sender.sendArchive(ctx, archive) })
	if err != nil {
		return err
	}
	if err := r.shell.RunScript(ctx, r.site.Member, io.Discard, `mv -T "$1" "$2"`, folder, folder+sentSuffix); err != nil {
		return err
	}
	r.manager.Report.Say("%s: published %d messages again; an event that was stored already replaces itself. "+
		"`helio logs verify` shows whether any are missing, and then %s can be deleted", r.meta.Name, sender.sent, folder+sentSuffix)
	return nil
}

// resender publishes salvaged messages, and outlasts a queue that is full for a while.
type resender struct {
	meta      *cluster.Cluster
	publisher *rabbitmq.Publisher
	sent      int
}

func (s *resender) sendArchive(ctx context.Context, archive io.Reader) error {
	files := tar.NewReader(archive)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			// tar says only as it ends that it could not read a file.
			_, err := io.Copy(io.Discard, archive)
			return err
		}
		if err != nil {
			return err
		}
		if !rabbitmq.HoldsMessages(header.Name) {
			continue
		}
		content, err := io.ReadAll(files)
		if err != nil {
			return err
		}
		for message := range rabbitmq.Salvage(content) {
			if err := retry(ctx, func() error { return s.send(ctx, message) }); err != nil {
				return err
			}
			s.sent++
		}
	}
}

func (s *resender) send(ctx context.Context, message rabbitmq.Message) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if s.publisher == nil {
		publisher, err := rabbitmq.NewPublisher(ctx, fleet.ProducerAccount(s.meta), s.meta.Dial)
		if err != nil {
			return err
		}
		s.publisher = publisher
	}
	// A broker that blocks its producers stops reading, and a large write would then wait for ever.
	defer context.AfterFunc(ctx, s.publisher.Close)()
	err := s.publisher.Publish(ctx, message)
	if err != nil {
		s.disconnect()
	}
	return err
}

func (s *resender) disconnect() {
	if s.publisher != nil {
		s.publisher.Close()
		s.publisher = nil
	}
}

func unfinishedRepairs(ctx context.Context, m *lifecycle.Manager, _, meta *cluster.Cluster) ([]string, error) {
	r, err := newBrokerRepair(m, meta)
	if err != nil {
		return nil, err
	}
	folders, err := r.unsentFolders(ctx)
	var problems []string
	for _, folder := range folders {
		problem := fmt.Sprintf("the messages in %s have not been stored; `helio meta repair %s` publishes them", folder, meta.Name)
		problems = append(problems, problem)
	}
	return problems, err
}
