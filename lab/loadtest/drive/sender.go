// Package drive sends a load, and times it.
package drive

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"helioscope/platform/solrapi"
)

// MostConnections is the most threads or connections of one test.
const MostConnections = 4096

// Sender makes each request once: one that fails is a result, and is not tried on another node.
type Sender struct {
	transport          *http.Transport
	username, password string
}

// NewSender gets in as the client does, on connections of its own.
func NewSender(like *solrapi.Client) *Sender {
	transport := like.Transport.Clone()
	transport.MaxIdleConnsPerHost, transport.WriteBufferSize = MostConnections, 16<<10
	return &Sender{transport, like.Username, like.Password}
}

// Close ends its connections.
func (s *Sender) Close() { s.transport.CloseIdleConnections() }

// send reads the whole reply. Without a body it is a GET.
func (s *Sender) send(ctx context.Context, address, contentType string, body []byte) error {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	bad, ok := errors.AsType[*url.Error](err)
	if ok {
		return bad.Err
	}
	if body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	if s.username != "" {
		request.SetBasicAuth(s.username, s.password)
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return solrapi.Refusal(response)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// Failures counts requests that failed, and keeps the first reason.
type Failures struct {
	Errors     int64  `json:"errors"`
	FirstError string `json:"first_error,omitempty"`
}

func (f *Failures) add(err error) {
	f.Errors++
	if f.FirstError == "" {
		f.FirstError = err.Error()
	}
}

// withSink runs something against a server in this process that only reads what it is sent.
func withSink(ctx context.Context, run func(sender *Sender, address string)) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
	})}
	var serving sync.WaitGroup
	defer serving.Wait()
	serving.Go(func() { _ = server.Serve(listener) })
	sender := NewSender(solrapi.New())
	defer sender.Close()
	run(sender, "http://"+listener.Addr().String())
	return server.Close()
}
