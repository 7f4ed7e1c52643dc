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

const (
	maxMonitorReply = 1 << 20
	// averageLatency is in milliseconds.
	averageLatency = "zk_avg_latency"
)

var (
	ensembleServers = newMetric("helio_zookeeper_servers", "The servers of an ensemble.")
	servingServers  = newMetric("helio_zookeeper_serving_servers", "The servers that are in the quorum.")
	quorum          = newMetric("helio_zookeeper_quorum", "1 while a majority serves, with a leader.")
	serverUp        = serverMetric("helio_zookeeper_server_up", "1 if the server is in the quorum.")
	serverLeads     = serverMetric("helio_zookeeper_server_leader", "1 if the server leads or stands alone.")
)

func serverMetric(name, help string) metric { return newMetric(name, help, "host", "server") }

// monitorFigures are the lines of mntr that are exported.
var monitorFigures = map[string]metric{
	averageLatency: serverMetric("helio_zookeeper_latency_average_seconds", "A request's average latency since the server started."),

	"zk_outstanding_requests":  serverMetric("helio_zookeeper_outstanding_requests", "Requests that wait in the server."),
	"zk_num_alive_connections": serverMetric("helio_zookeeper_connections", "The server's clients."),
	"zk_znode_count":           serverMetric("helio_zookeeper_znodes", "The nodes of the tree."),
	"zk_watch_count":           serverMetric("helio_zookeeper_watches", "The watches that the server's clients have set."),
	"zk_packets_received":      serverMetric("helio_zookeeper_packets_received_total", "Packets from clients."),
}

// member is what one server has said of itself.
type member struct {
	Server
	figures map[string]string
}

// role is "" for a server that is down, or that looks for a leader: it gives its state only while it is in a quorum.
func (m member) role() string { return m.figures["zk_server_state"] }
func (m member) leads() bool  { return m.role() == "leader" || m.role() == "standalone" }
func (m member) serves() bool { return m.leads() || m.role() == "follower" }

// ensemble is what the servers of one ensemble have said.
type ensemble struct {
	members   []member
	serving   int
	hasQuorum bool
}

func askEnsemble(ctx context.Context, fleet Fleet, name string, timeout time.Duration) (e ensemble, _ error) {
	dial := cluster.Direct
	access := fleet.ZooKeeperTLS[name]
	if access != (pki.Mutual{}) {
		config, err := access.ClientConfig()
		if err != nil {
			return e, err
		}
		dial = (&tls.Dialer{Config: config}).DialContext
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	servers := fleet.ZooKeeper[name]
	e.members = make([]member, len(servers))
	var asking sync.WaitGroup
	for i, server := range servers {
		asking.Go(func() { e.members[i] = member{server, parseMonitor(askMonitor(ctx, dial, server.Address))} })
	}
	asking.Wait()
	for _, m := range e.members {
		if m.serves() {
			e.serving++
		}
	}
	e.hasQuorum = slices.ContainsFunc(e.members, member.leads) && e.serving > len(servers)/2
	return e, nil
}

func (e ensemble) collect(out *samples) {
	for _, server := range e.members {
		out.flag(serverUp, server.serves(), server.Host, server.Name)
		out.flag(serverLeads, server.leads(), server.Host, server.Name)
		for name, figure := range monitorFigures {
			value, err := strconv.ParseFloat(server.figures[name], 64)
			if name == averageLatency {
				value *= 0.001
			}
			if err == nil {
				out.add(figure, value, server.Host, server.Name)
			}
		}
	}
	out.add(ensembleServers, float64(len(e.members)))
	out.add(servingServers, float64(e.serving))
	out.flag(quorum, e.hasQuorum)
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
