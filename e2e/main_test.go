//go:build e2e

// These tests run in file order against one demo stack, which each leaves running and healthy.
package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"helioscope/e2e/stack"
	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/platform/timerange"
)

// patience bounds a wait on a condition. It is there to end a hung test, and says nothing about speed.
const patience = 3 * time.Minute

var (
	home       *stack.Home
	meta, demo *cluster.Cluster
	welcome    string
)

func TestMain(m *testing.M) {
	var err error
	home, err = stack.NewHome()
	if err != nil {
		log.Fatal(err)
	}
	temporary := *home
	// A home that is kept saves the demo's start while one test is being worked on.
	home.Dir = cmp.Or(os.Getenv("HELIO_TEST_HOME"), home.Dir)
	code := 1
	if err = startDemo(); err == nil {
		code = m.Run()
	} else {
		log.Print(err)
	}
	if err := temporary.Remove(); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

func startDemo() error {
	receiver := httptest.NewServer(pages).URL
	result, err := home.Run("demo", "--detach", "--set", "prometheus.scrape_interval=2s",
		"--set", "alerting.webhook_url="+receiver+"/webhook", "--set", "alerting.heartbeat_url="+receiver+"/heartbeat",
		"--set", "alerting.group_wait=1s", "--set", "alerting.group_interval=2s")
	if err != nil {
		return err
	}
	welcome = result.Stdout
	meta, err = home.Load("meta")
	if err != nil {
		return err
	}
	demo, err = home.Load("demo")
	return err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, condition func() error) {
	t.Helper()
	check(t, stack.Await(patience, condition))
}

var contains = stack.Contains

func equal[T comparable](what string, got, want T) error { return stack.Equal(what, got, want) }

func helio(t *testing.T, args ...string) stack.Result {
	t.Helper()
	result, err := home.Run(args...)
	check(t, err)
	return result
}

// startWith restarts what a setting affects, and puts it back when the test ends.
func startWith(t *testing.T, variable string) {
	t.Helper()
	changed := stack.Home{Home: home.Home, Env: []string{variable}}
	t.Cleanup(func() { helio(t, "start", "meta") })
	_, err := changed.Run("start", "meta")
	check(t, err)
}

// newHome is another home beside the demo's.
func newHome(t *testing.T) *stack.Home {
	t.Helper()
	other, err := stack.NewHome()
	check(t, err)
	t.Cleanup(func() { check(t, other.Remove()) })
	return other
}

func search(query string, flags ...string) ([]event.Event, error) {
	result, err := home.Run(append(append([]string{"logs", "search", "--json"}, flags...), "--", query)...)
	var events []event.Event
	for line := range strings.Lines(result.Stdout) {
		var e event.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return nil, err
		}
		events = append(events, e)
	}
	return events, err
}

func awaitEvent(t *testing.T, query string) (found event.Event) {
	t.Helper()
	await(t, func() error {
		events, err := search(query, "--limit", "1")
		if len(events) == 0 {
			return errors.Join(err, fmt.Errorf("nothing matches %s", query))
		}
		found = events[0]
		return nil
	})
	return found
}

func hasCount(query string, want int) error {
	result, err := home.Run("logs", "search", "--count", "--", query)
	if err != nil {
		return err
	}
	return equal(query, strings.TrimSpace(result.Stdout), strconv.Itoa(want))
}

func awaitCount(t *testing.T, query string, want int) {
	t.Helper()
	await(t, func() error { return hasCount(query, want) })
}

// ledgerOf is the ledger of one node.
func ledgerOf(h *stack.Home, name string, flags ...string) (ledger.Node, error) {
	var report ledger.Report
	if err := h.JSON(&report, append([]string{"logs", "verify"}, flags...)...); err != nil {
		return ledger.Node{}, err
	}
	for _, node := range report.Nodes {
		if node.Node == name {
			return node, nil
		}
	}
	return ledger.Node{}, fmt.Errorf("the ledger has no node %s", name)
}

func demoNode(member string) string { return demo.Member(member).HostPort("http") + "_solr" }

func storeClient() *solrapi.Client { return solrapi.New(meta.Member("store").URL() + "/solr") }

func solrCount(solr *solrapi.Client, collection, query string) (int, error) {
	return solr.Count(context.Background(), collection, url.Values{"q": {query}})
}

// request returns the status and body of an HTTP call. headers are names and values in turn.
func request(t *testing.T, method, address string, body io.Reader, headers ...string) (int, string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	outgoing, err := http.NewRequestWithContext(ctx, method, address, body)
	check(t, err)
	for i := 0; i < len(headers); i += 2 {
		outgoing.Header.Set(headers[i], headers[i+1])
	}
	outgoing.Host = outgoing.Header.Get("Host")
	response, err := http.DefaultClient.Do(outgoing)
	check(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(reply)
}

func get(t *testing.T, address string, params url.Values) (int, string) {
	t.Helper()
	return request(t, http.MethodGet, address+"?"+params.Encode(), nil)
}

func publish(t *testing.T, bodies ...[]byte) {
	t.Helper()
	publisher, err := stack.NewPublisher(meta)
	check(t, err)
	defer publisher.Close()
	check(t, publisher.Publish(t.Context(), bodies...))
}

// numbered returns the events first to last of a stream that has its cluster's name, a millisecond apart.
func numbered(name string, first, last int64, at time.Time) []event.Event {
	var events []event.Event
	for seq := first; seq <= last; seq++ {
		events = append(events, event.Event{
			ID: fmt.Sprintf("%s-%010d", name, seq), Stream: name, Seq: seq, Time: at.Add(time.Duration(seq-first) * time.Millisecond),
			Cluster: name, Node: name, Level: "INFO", Message: fmt.Sprintf("%s event %d", name, seq),
		})
	}
	return events
}

func heartbeat(name string, at time.Time, fields string) []byte {
	return fmt.Appendf(nil, `[{"record":"heartbeat","stream":%[1]q,"cluster":%[1]q,"node":%[1]q,"event_timestamp":%q,%s}]`,
		name, at.UTC().Format(timerange.Layout), fields)
}

func now() string { return time.Now().UTC().Format(timerange.Layout) }

// processesOf finds a home's processes by their folder or command line, and so not in the way that helio does.
func processesOf(t *testing.T, h *stack.Home) []procfs.Proc {
	t.Helper()
	all, err := procfs.AllProcs()
	check(t, err)
	return slices.DeleteFunc(all, func(process procfs.Proc) bool {
		folder, _ := process.Cwd()
		commandLine, _ := process.CmdLine()
		environment, _ := process.Environ()
		return !strings.Contains(folder+strings.Join(commandLine, " "), h.Dir+"/") && !slices.ContainsFunc(environment, func(entry string) bool {
			return strings.HasPrefix(entry, "HOME="+h.Dir+"/")
		})
	})
}
