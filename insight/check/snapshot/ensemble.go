package snapshot

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"helioscope/platform/solrapi"
)

// Ensemble is ZooKeeper as a Solr node sees it.
type Ensemble struct {
	Servers []ZooKeeperServer
	// RefusesProbes is true if a server does not allow the commands with which Solr asks for its state.
	RefusesProbes bool
}

// ZooKeeperServer is one server that the connection string or the ensemble's configuration names.
type ZooKeeperServer struct {
	Address string `json:"host"`
	// State is leader, follower, observer or standalone, or "" if it did not answer.
	State string `json:"zk_server_state"`
	// Role is participant or observer, where the configuration says.
	Role string `json:"role"`
}

// Voters are the servers that count towards a quorum.
func (e Ensemble) Voters() []ZooKeeperServer {
	return slices.DeleteFunc(slices.Clone(e.Servers), func(s ZooKeeperServer) bool { return s.State == "observer" || s.Role == "observer" })
}

func (r *reader) readEnsemble(ctx context.Context) (Ensemble, error) {
	var reply struct {
		ZkStatus struct {
			Details []ZooKeeperServer
			Errors  []string
		}
	}
	request := solrapi.Resource{Path: "admin/zookeeper/status", Permission: "config-read"}
	if err := r.solr.JSON(ctx, r.snapshot.URL, request, &reply); err != nil {
		return Ensemble{}, err
	}
	status := reply.ZkStatus
	if len(status.Details) == 0 {
		return Ensemble{}, errNotSolr
	}
	refuses := slices.ContainsFunc(status.Errors, func(text string) bool { return strings.Contains(text, "4lw.commands.whitelist") })
	return Ensemble{Servers: status.Details, RefusesProbes: refuses}, nil
}

func collectionsAction(action string) solrapi.Resource {
	return solrapi.Resource{Path: "admin/collections", Params: url.Values{"action": {action}}, Permission: "collection-admin-read"}
}

func (r *reader) readCluster(ctx context.Context) (solrapi.State, error) {
	var reply struct{ Cluster *solrapi.State }
	if err := r.solr.JSON(ctx, r.snapshot.URL, collectionsAction("CLUSTERSTATUS"), &reply); err != nil {
		return solrapi.State{}, err
	}
	if reply.Cluster == nil {
		return solrapi.State{}, errNotSolr
	}
	return *reply.Cluster, nil
}

// readOverseerQueue is 0 for a cluster that has no overseer, as each of its nodes changes the state for itself.
func (r *reader) readOverseerQueue(ctx context.Context) (int, error) {
	var reply struct {
		States   int `json:"overseer_queue_size"`
		Commands int `json:"overseer_collection_queue_size"`
	}
	if err := r.solr.JSON(ctx, r.snapshot.URL, collectionsAction("OVERSEERSTATUS"), &reply); err != nil {
		return 0, err
	}
	return reply.States + reply.Commands, nil
}
