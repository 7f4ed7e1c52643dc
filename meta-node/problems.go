package metanode

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"helioscope/meta-node/clusterexporter"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/cluster"
	"helioscope/provisioning/lifecycle"
)

const problemsTimeout = 8 * time.Second

// A problemSource finds problems of the cluster c that no readiness check shows. meta is c itself, or the meta node of c.
type problemSource struct {
	// member is the member of the meta node that find asks, and which has to be up.
	member string
	find   func(ctx context.Context, m *lifecycle.Manager, c, meta *cluster.Cluster) ([]string, error)
}

var (
	ownProblems = []problemSource{
		{"cluster_exporter", diskAndBrokerProblems},
		{"rabbitmq", unfinishedRepairs},
		{firstIndexer, damagedPartitions},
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
			return svc.Instance == source.member && svc.State != lifecycle.Up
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

// getOnce asks a member for one JSON reply, and leaves no connection open.
func getOnce(ctx context.Context, meta *cluster.Cluster, member, path string, query url.Values, reply any) error {
	client := memberClient(meta, member, member)
	defer client.Transport.CloseIdleConnections()
	return client.Get(ctx, path, query, reply)
}

func askExporter(ctx context.Context, meta *cluster.Cluster) (problems clusterexporter.Problems, err error) {
	if err := getOnce(ctx, meta, "cluster_exporter", clusterexporter.ProblemsPath, nil, &problems); err != nil {
		return problems, fmt.Errorf("%w; after an upgrade of helio, run `helio start %s`", err, meta.Name)
	}
	return problems, nil
}

func diskAndBrokerProblems(ctx context.Context, _ *lifecycle.Manager, _, meta *cluster.Cluster) ([]string, error) {
	problems, err := askExporter(ctx, meta)
	return append(problems.Disk, problems.Broker...), err
}

func damagedPartitions(ctx context.Context, _ *lifecycle.Manager, _, meta *cluster.Cluster) ([]string, error) {
	damaged, err := Indexer(meta).Damaged(ctx)
	var problems []string
	for _, partition := range damaged {
		if !partition.SetAside {
			problems = append(problems, partition.Advice())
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

// disconnectedQuery finds the appenders that were disconnected for the whole of a window in which the broker took
// messages. That leaves out the appenders that are only waiting to reconnect after the broker has restarted.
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
	if err := getOnce(ctx, meta, "prometheus", "/api/v1/query", url.Values{"query": {query}}, &reply); err != nil {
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
