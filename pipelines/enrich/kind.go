package enrich

import (
	"strings"

	"helioscope/pipelines/event"
	"helioscope/platform/render"
)

// kindOfClass is keyed by the logger's class without its package, because layouts abbreviate packages.
var kindOfClass = map[string]string{
	"LeaderElector":                  "election",
	"ShardLeaderElectionContext":     "election",
	"ShardLeaderElectionContextBase": "election",
	"OverseerElectionContext":        "election",
	"FastLeaderElection":             "election",
	"SyncStrategy":                   "election",
	"RecoveryStrategy":               "recovery",
	"PeerSync":                       "recovery",
	"PeerSyncWithLeader":             "recovery",
	"IndexFetcher":                   "recovery",
	"DefaultSolrCoreState":           "recovery",
	"ConnectionManager":              "session",
	"ConnectionStateManager":         "session",
	"ClientCnxn":                     "session",
	"QuerySenderListener":            "searcher",
}

func readKind(e *event.Event) {
	if e.Kind != "" {
		return
	}
	class := render.Class(e.Logger)
	switch {
	case class == "DirectUpdateHandler2" && strings.Contains(e.Message, "commit"):
		e.Kind = "commit"
	case class == "SolrCore" && (strings.Contains(e.Message, "new searcher") || strings.Contains(e.Message, "onDeckSearchers")):
		e.Kind = "searcher"
	case e.Source == "zookeeper" && strings.Contains(e.Message, "session"):
		e.Kind = "session"
	default:
		e.Kind = kindOfClass[class]
	}
}
