package metanode

import (
	"archive/tar"
	"context"
	"errors"
	"io"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/delay"
	"helioscope/provisioning/fleet"
)

// resender publishes salvaged messages, and keeps trying while a queue is full.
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
			// Reading to the end gets tar's exit status, which is how it says that it could not read a file.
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
			if err := delay.Poll(ctx, retryInterval, brokerTimeout, func() error { return s.send(ctx, message) }); err != nil {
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
