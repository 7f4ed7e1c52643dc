package metanode

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"helioscope/meta-node/clusterexporter"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/platform/httpapi"
	"helioscope/provisioning/lifecycle"
)

const problemsTimeout = 8 * time.Second

// A problemSource finds, for one cluster, what a readiness check cannot. meta is that cluster, or its meta node.
type problemSource struct {
	// asks is the member of the meta node that has to be up for it.
	asks string
	find func(ctx context.Context, m *lifecycle.Manager, c, meta *cluster.Cluster) ([]string, error)
}

var (
	ownProblems = []problemSource{
		{"cluster_exporter", diskAndBrokerProblems},
		{"rabbitmq", unfinishedRepairs},
		{firstIndexer, damagedParts},
	}
	attachedProblems = []problemSource{
		{"cluster_exporter", refusedByBroker},
		{"prometheus", disconnectedNodes},
	}
)

// AddProblems adds to a cluster's status what keeps its logs from being stored, and a warning for what it cannot tell.
func AddProblems(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster, status *lifecycle.ClusterStatus) {
	if status.Up() == 0 || c.Role != cluster.Meta && c.Meta == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, problemsTimeout)
	defer cancel()
	meta, sources := c, ownProblems
	if c.Role != cluster.Meta {
		loaded, err := m.Home.LoadAs(cluster.Meta, c.Meta)
		if err != nil {
			status.Problems = append(status.Problems, "its logs have nowhere to go: "+err.Error())
			return
		}
		meta, sources = loaded, attachedProblems
	}
	for _, source := range sources {
		isDown := func(svc lifecycle.ServiceStatus) bool {
			return svc.Instance == source.asks && svc.State != lifecycle.Up
		}
		if c == meta && slices.ContainsFunc(status.Services, isDown) {
			continue
		}
		problems, err := source.find(ctx, m, c, meta)
		status.Problems = append(status.Problems, problems...)
		if err != nil {
			status.Warnings = append(status.Warnings, "cannot tell whether its logs are being stored: "+err.Error())
			return
		}
	}
	if c != meta {
		return
	}
	warning := staleBudget(ctx, m, meta)
	if warning != "" {
		status.Warnings = append(status.Warnings, warning)
	}
}

func memberClient(meta *cluster.Cluster, member string) httpapi.Client {
	return httpapi.Client{
		Name: fmt.Sprintf("the %s of %s", member, meta.Name), URL: meta.Member(member).URL(),
		Transport: &http.Transport{DialContext: meta.Dial, DisableKeepAlives: true},
	}
}

func askExporter(ctx context.Context, meta *cluster.Cluster) (problems clusterexporter.Problems, err error) {
	err = memberClient(meta, "cluster_exporter").Get(ctx, clusterexporter.ProblemsPath, nil, &problems)
	if err != nil {
		return problems, fmt.Errorf("%w; after an upgrade of helio, run `helio start %s`", err, meta.Name)
	}
	return problems, nil
}

func diskAndBrokerProblems(ctx context.Context, _ *lifecycle.Manager, _, meta *cluster.Cluster) ([]string, error) {
	problems, err := askExporter(ctx, meta)
	return append(problems.Disk, problems.Broker...), err
}

func damagedParts(ctx context.Context, _ *lifecycle.Manager, _, meta *cluster.Cluster) ([]string, error) {
	parts, err := Indexer(meta).Damaged(ctx)
	var problems []string
	for _, part := range parts {
		if !part.SetAside {
			problems = append(problems, part.Advice())
		}
	}
	return problems, err
}

func refusedByBroker(ctx context.Context, _ *lifecycle.Manager, _, meta *cluster.Cluster) ([]string, error) {
	problems, err := askExporter(ctx, meta)
	var refusals []string
	for _, problem := range problems.Broker {
		refusals = append(refusals, fmt.Sprintf("%s does not take all that it sends: %s", meta.Name, problem))
	}
	return refusals, err
}

// disconnectedQuery finds the appenders that have been disconnected all through a time in which the broker has taken
// messages. That leaves out those which are only waiting to try again after its restart.
const disconnectedQuery = `
	max_over_time(%[1]s[%[3]ds]) == 0 and %[1]s == 0 and %[1]s offset %[3]ds == 0
	and on () min_over_time(%[2]s[%[3]ds]) == 1 and on () %[2]s offset %[3]ds == 1`

func disconnectedNodes(ctx context.Context, m *lifecycle.Manager, c, meta *cluster.Cluster) ([]string, error) {
	s, err := m.Settings(meta)
	if err != nil {
		return nil, err
	}
	// An appender tries again within 5 s.
	window := s.ScrapeInterval + 10*time.Second
	connected := fmt.Sprintf("helio_appender_connected{cluster=%q}", c.Name)
	accepting := fmt.Sprintf("helio_broker_accepting{queue=%q}", rabbitmq.LogsQueue)
	query := fmt.Sprintf(disconnectedQuery, connected, accepting, int(window.Seconds()))
	var reply struct {
		Data struct {
			Result []struct{ Metric map[string]string }
		}
	}
	if err := memberClient(meta, "prometheus").Get(ctx, "/api/v1/query", url.Values{"query": {query}}, &reply); err != nil {
		return nil, err
	}
	var nodes []string
	for _, series := range reply.Data.Result {
		nodes = append(nodes, series.Metric["node"])
	}
	if nodes == nil {
		return nil, nil
	}
	slices.Sort(nodes)
	return []string{fmt.Sprintf("the logs of %s do not get into the broker of %s, which takes others; if its password, address or "+
		"certificate has changed, `helio start %s` passes that on, and if not, `helio doctor %[3]s` looks for the cause",
		strings.Join(nodes, ", "), meta.Name, c.Name)}, nil
}
