package clusterexporter

import (
	"context"
	"crypto/tls"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/pki"
)

const maxMonitorReply = 1 << 20

var (
	ensembleServers = newMetric("helio_zookeeper_servers", "The servers of an ensemble.")
	servingServers  = newMetric("helio_zookeeper_serving_servers", "The servers that are in the quorum.")
	quorum          = newMetric("helio_zookeeper_quorum", "1 while a majority serves, with a leader.")
	serverUp        = newMetric("helio_zookeeper_server_up", "1 if the server is in the quorum.", "host", "server")
	serverLeads     = newMetric("helio_zookeeper_server_leader", "1 if the server leads or stands alone.", "host", "server")
)

// monitorFigures are the lines of mntr that are exported.
var monitorFigures = map[string]struct {
	metric
	scale float64
}{
	"zk_avg_latency":           {newMetric("helio_zookeeper_latency_average_seconds", "A request's average latency since the server started.", "host", "server"), 0.001},
	"zk_outstanding_requests":  {newMetric("helio_zookeeper_outstanding_requests", "Requests that wait in the server.", "host", "server"), 1},
	"zk_num_alive_connections": {newMetric("helio_zookeeper_connections", "The server's clients.", "host", "server"), 1},
	"zk_znode_count":           {newMetric("helio_zookeeper_znodes", "The nodes of the tree.", "host", "server"), 1},
	"zk_watch_count":           {newMetric("helio_zookeeper_watches", "The watches that the server's clients have set.", "host", "server"), 1},
	"zk_packets_received":      {newMetric("helio_zookeeper_packets_received_total", "Packets from clients.", "host", "server"), 1},
}

func ensembleDial(access pki.Mutual) (cluster.Dial, error) {
	if access == (pki.Mutual{}) {
		return cluster.Direct, nil
	}
	config, err := access.ClientConfig()
	return (&tls.Dialer{Config: config}).DialContext, err
}

// member is what one server has said of itself.
type member struct {
	Server
	figures map[string]string
}

// A server gives its state only while it is in a quorum.
func (m member) role() string { return m.figures["zk_server_state"] }
func (m member) leads() bool  { return m.role() == "leader" || m.role() == "standalone" }
func (m member) serves() bool { return m.leads() || m.role() == "follower" }

func askEnsemble(ctx context.Context, dial cluster.Dial, servers []Server, patience time.Duration) (members []member, serving int, hasQuorum bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	members = make([]member, len(servers))
	var asking sync.WaitGroup
	for i, server := range servers {
		asking.Go(func() { members[i] = member{server, parseMonitor(askMonitor(ctx, dial, server.Address))} })
	}
	asking.Wait()
	for _, m := range members {
		if m.serves() {
			serving++
		}
	}
	return members, serving, slices.ContainsFunc(members, member.leads) && serving > len(servers)/2
}

func collectEnsemble(ctx context.Context, dial cluster.Dial, servers []Server, patience time.Duration, out *samples) {
	members, serving, hasQuorum := askEnsemble(ctx, dial, servers, patience)
	for _, server := range members {
		out.flag(serverUp, server.serves(), server.Host, server.Name)
		out.flag(serverLeads, server.leads(), server.Host, server.Name)
		for name, figure := range monitorFigures {
			value, err := strconv.ParseFloat(server.figures[name], 64)
			if err == nil {
				out.add(figure.metric, value*figure.scale, server.Host, server.Name)
			}
		}
	}
	out.add(ensembleServers, float64(len(servers)))
	out.add(servingServers, float64(serving))
	out.flag(quorum, hasQuorum)
}

// askMonitor returns the reply to mntr, or "" if there is none.
func askMonitor(ctx context.Context, dial cluster.Dial, address string) string {
	conn, err := dial(ctx, "tcp", address)
	if err != nil {
		return ""
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := io.WriteString(conn, "mntr"); err != nil {
		return ""
	}
	// ZooKeeper may end a whole reply with a reset.
	reply, _ := io.ReadAll(io.LimitReader(conn, maxMonitorReply))
	return string(reply)
}

func parseMonitor(reply string) map[string]string {
	figures := map[string]string{}
	for line := range strings.Lines(reply) {
		// A line with no end may have lost digits.
		name, value, found := strings.Cut(line, "\t")
		if found && strings.HasSuffix(value, "\n") {
			figures[name] = strings.TrimSpace(value)
		}
	}
	return figures
}
