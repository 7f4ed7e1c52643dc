package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
)

// ParseURL reads the address of a node as people copy it, from the admin page too.
func ParseURL(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || cluster.CheckHostName(address.Hostname()) != nil:
		return nil, errors.New("--url is the address of one of the nodes, such as http://solr1:8983/solr")
	case address.User != nil:
		return nil, errors.New("--url has a login in it, which others could see; use --username and --password-file")
	}
	return &url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/solr"}, nil
}

// systemInfo is what a node says of itself.
type systemInfo struct {
	Mode   string
	Home   string `json:"solr_home"`
	Lucene struct {
		Version string `json:"solr-spec-version"`
	}
}

func (info systemInfo) version() string {
	version, _, _ := strings.Cut(info.Lucene.Version, " ")
	return version
}

// askCloud returns the version of Solr and the nodes, in order of address, each with no more than its address and port.
func askCloud(ctx context.Context, solr *solrapi.Client, seed *url.URL) (version string, nodes []cluster.Member, _ error) {
	var info systemInfo
	switch err := solr.Do(ctx, solrapi.Request{Path: "admin/info/system"}, &info); {
	case solrapi.StatusOf(err) == http.StatusUnauthorized || solrapi.StatusOf(err) == http.StatusForbidden:
		return "", nil, fmt.Errorf("%s refuses this login (%d); give --username and --password-file of an account that may read its state and metrics", seed, solrapi.StatusOf(err))
	case err != nil && strings.Contains(err.Error(), "x509:"):
		return "", nil, fmt.Errorf("%w; give --ca-file with the authority of its certificate, and a --url with a name that is in that", err)
	case err != nil:
		return "", nil, fmt.Errorf("%w; check --url", err)
	}
	if err := checkVersion(seed.String(), info.version()); err != nil {
		return "", nil, err
	}
	if info.Mode != "solrcloud" {
		return "", nil, fmt.Errorf("%s is not in SolrCloud mode; `helio meta bundle` ships the logs of any Solr", seed)
	}
	state, err := solr.State(ctx)
	if err != nil {
		return "", nil, err
	}
	nodes, err = nodesOf(state, seed.Scheme == "https")
	if err != nil {
		return "", nil, err
	}
	return info.version(), nodes, checkVersions(ctx, solr, nodes)
}

func checkVersion(node, version string) error {
	major, _, _ := strings.Cut(version, ".")
	if major != "9" && major != "10" {
		return fmt.Errorf("%s is Solr %.30q, and the agents are for 9 and 10; `helio logs import` reads the logs of older ones",
			node, version)
	}
	return fleet.CheckAdoptable(node, version)
}

// checkVersions asks every node, as an upgrade may have reached only some.
func checkVersions(ctx context.Context, solr *solrapi.Client, nodes []cluster.Member) error {
	for _, node := range nodes {
		address := node.URL() + "/solr"
		var info systemInfo
		if err := solr.With(address).Do(ctx, solrapi.Request{Path: "admin/info/system"}, &info); err != nil {
			return fmt.Errorf("ask %s for its version: %w; every node has to answer at its own address", address, err)
		}
		if err := checkVersion(address, info.version()); err != nil {
			return err
		}
	}
	return nil
}

func nodesOf(state solrapi.State, withTLS bool) (nodes []cluster.Member, _ error) {
	for name, collection := range state.Collections {
		for _, shard := range collection.Shards {
			for _, replica := range shard.Replicas {
				if !slices.Contains(state.LiveNodes, replica.NodeName) {
					return nil, fmt.Errorf("the node %.100s has a replica of %.100s and is down; start it, or delete that replica", replica.NodeName, name)
				}
			}
		}
	}
	for _, name := range state.LiveNodes {
		hostPort, usual := strings.CutSuffix(name, "_solr")
		host, portText, err := net.SplitHostPort(hostPort)
		port, _ := strconv.ParseUint(portText, 10, 16)
		switch {
		case !usual || err != nil || port == 0 || cluster.CheckHostName(host) != nil:
			return nil, fmt.Errorf("a node is named %.100q, and not HOST:PORT_solr; `helio meta bundle` ships the logs of any Solr", name)
		case host == "localhost" || net.ParseIP(host).IsLoopback():
			return nil, fmt.Errorf("the node %s goes by a loopback address, at which the meta node cannot reach it; set SOLR_HOST in its solr.in.sh", name)
		}
		nodes = append(nodes, cluster.Member{Service: "solr", Host: host, Address: host, TLS: withTLS, Ports: map[string]int{"http": int(port)}})
	}
	if nodes == nil {
		return nil, errors.New("the cluster has no live node; wait until its nodes have started")
	}
	slices.SortFunc(nodes, func(a, b cluster.Member) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Ports["http"], b.Ports["http"]))
	})
	return nodes, nil
}

// askInstallation is what can be known of a node without a login on its host.
func askInstallation(ctx context.Context, access solrapi.Access, node cluster.Member) (*cluster.Foreign, error) {
	solr := access.Client(node.URL() + "/solr")
	defer solr.Transport.CloseIdleConnections()
	var info systemInfo
	var reply struct {
		Properties map[string]string `json:"system.properties"`
	}
	type logger struct {
		Name string
		// Set says that the configuration names it.
		Set bool
	}
	var logging struct{ Loggers []logger }
	err := errors.Join(solr.Do(ctx, solrapi.Request{Path: "admin/info/system"}, &info),
		solr.Do(ctx, solrapi.Request{Path: "admin/info/logging"}, &logging),
		solr.Do(ctx, solrapi.Request{Path: "admin/info/properties"}, &reply))
	user := reply.Properties["user.name"]
	if err == nil && !plainUser.MatchString(user) {
		err = fmt.Errorf("%s runs as %.50q, which cannot be a unit's user", node.URL(), user)
	}
	return &cluster.Foreign{
		User: reply.Properties["user.name"], Home: info.Home, Logs: cmp.Or(reply.Properties["solr.logs.dir"], reply.Properties["solr.log.dir"]),
		SlowLogApart: slices.Contains(logging.Loggers, logger{slowLogger, true}),
	}, err
}
