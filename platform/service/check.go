package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
)

const (
	checkTimeout  = 5 * time.Second
	maxCheckReply = 64 << 10
)

// Check tells a ready service from one that only runs. With neither URL nor Address, running is enough.
type Check struct {
	// URL must answer 200.
	URL string
	// FatalPattern is a pattern in its answer which means that the service has failed, though its process lives on.
	FatalPattern string
	// FatalURL is a report in which Hopeless is also looked for, whatever its status and however URL answers.
	FatalURL string `json:",omitempty"`
	// SolrURL is a Solr node that must also have loaded the cores of its replicas.
	SolrURL string
	// Address must answer Send with something that contains Expect.
	Address      string
	Send, Expect string

	// Access is what URL and SolrURL ask for.
	Access solrapi.Access `json:",omitzero"`
	// Dial is set by whoever runs the check, for a service on another host.
	Dial cluster.Dial `json:"-"`
	// Identify is set where another's service could answer in this one's place. It fails if that is so.
	Identify func() error `json:"-"`
}

// ErrHopeless says that waiting will not make a service ready.
var ErrHopeless = errors.New("it has failed to start, though its process lives on")

// Run returns why the service is not ready, or nil.
func (c Check) Run(ctx context.Context) error {
	if err := c.ask(ctx); err != nil || c.Identify == nil {
		return err
	}
	return c.Identify()
}

func (c Check) ask(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if c.Dial == nil {
		c.Dial = cluster.Direct
	}
	if c.FatalURL != "" && c.reportsFatal(ctx) {
		return ErrHopeless
	}
	switch {
	case c.URL != "":
		if err := c.get(ctx); err != nil || c.SolrURL == "" {
			return err
		}
		if err := c.client().CheckCoresLoaded(ctx, c.SolrURL); err != nil {
			return err
		}
		// The first answer may have been about no cores at all.
		return c.get(ctx)
	case c.Address != "":
		return c.exchange(ctx)
	}
	return nil
}

func (c Check) client() *solrapi.Client {
	client := c.Access.Client(c.SolrURL)
	client.Transport.DialContext, client.Transport.DisableKeepAlives = c.Dial, true
	return client
}

func (c Check) get(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL, nil)
	if err != nil {
		return err
	}
	if c.Access.Username != "" {
		request.SetBasicAuth(c.Access.Username, c.Access.Password)
	}
	response, err := (&http.Client{Transport: c.client().Transport}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxCheckReply))
		failed, _ := regexp.Match(c.FatalPattern, body)
		if failed && c.FatalPattern != "" {
			return ErrHopeless
		}
		return fmt.Errorf("%s answers %d: %.200s", c.URL, response.StatusCode, strings.Join(strings.Fields(string(body)), " "))
	}
	return nil
}

// reportsFatal is false if the report cannot be had, as the check itself then says why.
func (c Check) reportsFatal(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.FatalURL, nil)
	if err != nil {
		return false
	}
	response, err := (&http.Client{Transport: c.client().Transport}).Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxCheckReply))
	isFatal, _ := regexp.Match(c.FatalPattern, body)
	return isFatal
}

func (c Check) exchange(ctx context.Context) error {
	conn, err := c.Dial(ctx, "tcp", c.Address)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := io.WriteString(conn, c.Send); err != nil {
		return err
	}
	var reply []byte
	chunk := make([]byte, 4096)
	for !bytes.Contains(reply, []byte(c.Expect)) {
		if err != nil || len(reply) > maxCheckReply {
			return fmt.Errorf("%s answers %.100q", c.Address, reply)
		}
		var n int
		n, err = conn.Read(chunk)
		reply = append(reply, chunk[:n]...)
	}
	return nil
}
