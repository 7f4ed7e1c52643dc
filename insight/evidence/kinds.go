package evidence

import (
	"fmt"
	"slices"
	"strings"

	"helioscope/insight/digest"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/event"
	"helioscope/pipelines/query"
)

// Kind is what a line means to a diagnosis.
type Kind string

// The kinds. A Query or an Update is a client's, and a ShardQuery another node's.
const (
	Query       Kind = "query"
	ShardQuery  Kind = "shard query"
	Update      Kind = "update"
	ClientError Kind = "client error"
	ServerError Kind = "server error"
	Pause       Kind = "pause"

	Started     Kind = "started"
	Joined      Kind = "joined"
	Stopping    Kind = "stopping"
	Crashed     Kind = "crashed"
	OutOfMemory Kind = "out of memory"
	LiveNodes   Kind = "live nodes"
	Action      Kind = "action"

	SessionUnheard   Kind = "session unheard"
	SessionSuspended Kind = "session suspended"
	SessionExpired   Kind = "session expired"
	SessionConnected Kind = "session connected"
	// Ensemble is what a ZooKeeper server says of its quorum and its clients.
	Ensemble Kind = "ensemble"

	Elected    Kind = "elected"
	Recovering Kind = "recovering"
	Recovered  Kind = "recovered"

	Searcher    Kind = "searcher"
	Overlapping Kind = "overlapping"
	ForcedMerge Kind = "forced merge"
	NoSpace     Kind = "no space"
)

// sign is a phrase near the start of a message, by a logger's class. Clients' text can have the phrase, but not the logger.
type sign struct {
	kind          Kind
	class, phrase string
}

var signs = []sign{
	{Started, "log", "Logging initialized"},
	{Started, "Server", "jetty-"},
	{Joined, "ZkController", "Register node as live"},
	{Stopping, "ZkController", "Remove node as live"},
	{Stopping, "CoreContainer", "Shutting down CoreContainer"},
	{Stopping, "AbstractConnector", "Stopped"},
	{Stopping, "Server", "Stopped Server"},
	{Stopping, "Server", "Graceful shutdown"},
	{LiveNodes, "ZkStateReader", "Updated live nodes"},

	{SessionUnheard, "ClientCnxn", "have not heard from server"},
	{SessionSuspended, "ConnectionManager", "zkClient has disconnected"},
	{SessionSuspended, "ConnectionStateManager", "State change: SUSPENDED"},
	{SessionExpired, "ConnectionManager", "ZooKeeper session was expired"},
	{SessionExpired, "ConnectionStateManager", "State change: LOST"},
	{SessionConnected, "ConnectionManager", "zkClient has connected"},
	{SessionConnected, "ConnectionManager", "Client is connected to ZooKeeper"},
	{SessionConnected, "ConnectionStateManager", "State change: RECONNECTED"},
	{SessionConnected, "ConnectionStateManager", "State change: CONNECTED"},
	{Ensemble, "ZooKeeperServer", "Expiring session"},
	{Ensemble, "QuorumPeer", "LOOKING"},
	{Ensemble, "Leader", "LEADER ELECTION TOOK"},
	{Ensemble, "Follower", "LEADER ELECTION TOOK"},

	{Elected, "ShardLeaderElectionContext", "I am the new leader"},
	{Recovering, "RecoveryStrategy", "Starting recovery process"},
	{Recovering, "RecoveryStrategy", "Recovery failed"},
	{Recovered, "RecoveryStrategy", "Finished recovery process. recoveringAfterStartup"},

	{Searcher, "SolrCore", "Registered new searcher"},
	{Overlapping, "SolrCore", "Overlapping onDeckSearchers"},
	{Overlapping, "SolrCore", "exceeded limit of maxWarmingSearchers"},
	{ForcedMerge, "DirectUpdateHandler2", "Starting optimize"},
}

var noSpace = []string{"No space left on device", "Disk quota exceeded"}

// KindOf takes an event that enrich has classified. It is "" for one that no diagnosis reads.
func KindOf(e *event.Event) Kind {
	switch {
	case e.Kind == "query" && e.IsShard:
		return ShardQuery
	case e.Kind == "query":
		return Query
	case e.Kind == "update" && !e.IsShard && e.Path != "":
		return Update
	case e.Kind == "update", e.Kind == "admin", e.Source == "jetty":
		return ""
	case e.Kind == "pause":
		return Pause
	case e.Kind == "action":
		return Action
	case e.Kind == "crash" && strings.HasPrefix(e.Stack, "java.lang.OutOfMemoryError"), e.Kind == "crash" && strings.Contains(e.Message, "insufficient memory"):
		return OutOfMemory
	case e.Kind == "crash":
		return Crashed
	}
	class, start := e.Logger[strings.LastIndexByte(e.Logger, '.')+1:], e.Message[:min(len(e.Message), 200)]
	for _, sign := range signs {
		if sign.class == class && strings.Contains(start, sign.phrase) && (sign.kind == Ensemble) == (e.Source == "zookeeper") {
			return sign.kind
		}
	}
	return kindOfError(e)
}

func kindOfError(e *event.Event) Kind {
	switch {
	case e.Level != "ERROR" && e.Level != "FATAL":
		return ""
	case digest.SideOf(e) == digest.Client:
		return ClientError
	}
	class, reason := enrich.RootCause(e.Stack)
	switch {
	case class == "java.lang.OutOfMemoryError":
		return OutOfMemory
	case strings.HasPrefix(class, "java.") && slices.ContainsFunc(noSpace, func(phrase string) bool { return strings.HasSuffix(reason, phrase) }):
		return NoSpace
	}
	return ServerError
}

// Search finds the lines of some kinds that have signs, in the language of searches.
func Search(kinds ...Kind) string {
	var each []string
	for _, sign := range signs {
		if slices.Contains(kinds, sign.kind) {
			each = append(each, fmt.Sprintf("(logger:%s message:%s)", sign.class, query.Quote(sign.phrase)))
		}
	}
	return strings.Join(each, " OR ")
}
