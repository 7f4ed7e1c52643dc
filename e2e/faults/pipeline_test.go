//go:build e2e

package faults

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"testing"

	"helioscope/e2e/stack"
	"helioscope/pipelines/ledger"
	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
)

const loadPerSecond = 1000

// eachOnce is the independent count: it reads the messages from Solr, and uses neither ids nor the ledger.
func eachOnce(solr *solrapi.Client, name string, logged int64) error {
	stored, err := stack.SolrCount(solr, "logs", "cluster:"+name)
	if err != nil {
		return err
	}
	if int64(stored) != logged {
		return fmt.Errorf("%s has %d events, not %d", name, stored, logged)
	}
	var reply struct {
		Response struct{ Docs []struct{ Message string } }
	}
	params := url.Values{"q": {"cluster:" + name}, "fl": {"message"}, "rows": {fmt.Sprint(logged)}}
	if err := solr.Select(context.Background(), "logs", params, &reply); err != nil {
		return err
	}
	times := map[string]int{}
	for _, document := range reply.Response.Docs {
		times[document.Message]++
	}
	for n := int64(1); n <= logged; n++ {
		message := fmt.Sprintf("%s event %d", name, n)
		if times[message] != 1 {
			return fmt.Errorf("%q is stored %d times", message, times[message])
		}
	}
	return nil
}

// pipeline is a meta node, and the Solr behind it.
type pipeline struct {
	home *stack.Home
	meta *cluster.Cluster
	solr *solrapi.Client
}

func demoPipeline() pipeline { return pipeline{demo.Home, demo.Meta, demo.Store()} }

// awaitMore waits until the store has more of an application's events than it has now, and returns that count.
func (p pipeline) awaitMore(t *testing.T, name string) (stored int) {
	t.Helper()
	before, _ := stack.SolrCount(p.solr, "logs", "cluster:"+name)
	await(t, func() (err error) {
		stored, err = stack.SolrCount(p.solr, "logs", "cluster:"+name)
		return errors.Join(err, stack.Equal("more events have come", stored > before, true))
	})
	return stored
}

// survives runs a fault while an application logs through the real appender. Nothing may be lost or doubled, and
// the ledger may at no time take the backlog for loss.
func (p pipeline) survives(t *testing.T, name string, fault func()) {
	t.Helper()
	app, err := p.home.StartApp(t.Context(), p.meta, name, loadPerSecond, "256 MB")
	check(t, err)
	p.awaitMore(t, name)
	fault()
	logged, err := app.StopLogging()
	check(t, err)
	await(t, func() error {
		node, err := p.home.Ledger(name)
		if node.Missing > 0 {
			t.Fatalf("the ledger is %+v", node)
		}
		return errors.Join(err, stack.Equal("the ledger", node.Counts, ledger.Counts{Produced: logged, Indexed: logged}))
	})
	await(t, func() error { return eachOnce(p.solr, name, logged) })
	check(t, app.Exit())
	t.Logf("%d events, each stored once", logged)
}
