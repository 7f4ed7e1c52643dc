package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"helioscope/platform/solrapi"
)

// Follower is a core's replication from a leader, outside SolrCloud.
type Follower struct {
	// Leader is the leader's address, with no login in it.
	Leader string
	// Poll is the time between two polls, or 0 if it does not poll by itself.
	Poll time.Duration
	// Paused is true if its polling is switched off, and LeaderPaused if the leader has switched replication off.
	Paused, LeaderPaused bool
	// LeaderUnreachable is true if it could not ask the leader for its state just now.
	LeaderUnreachable bool
	// FailedAt is the time of its last attempt as Solr writes it, if that failed.
	FailedAt string
	// Commit is the time of the commit that it has, and LeaderCommit of the one that the leader offers. An empty index has none.
	Commit, LeaderCommit time.Time
	// Fetching is how long the current download has taken.
	Fetching time.Duration
}

// IsBehind tells whether the leader offers a commit that the follower lacks.
func (f *Follower) IsBehind() bool { return f.LeaderCommit.After(f.Commit) }

// replicationDetails has Solr's older words too, which a leader or a follower from before 8.7 uses.
type replicationDetails struct {
	IndexVersion    int64
	Follower, Slave *followerDetails
	Leader, Master  *struct {
		ReplicationEnabled string
		ReplicableVersion  int64
	}
}

type followerDetails struct {
	Error                                  string
	LeaderURL, MasterURL                   string
	LeaderDetails, MasterDetails           *replicationDetails
	PollInterval, TimeElapsed              string
	IsPollingDisabled                      string
	IndexReplicatedAt, ReplicationFailedAt string
}

func (r *reader) readFollower(ctx context.Context, node *Node, core *Core) (*Follower, error) {
	var reply struct{ Details *replicationDetails }
	request := solrapi.Resource{Path: corePath(core, "replication"), Params: url.Values{"command": {"details"}}, Permission: "read"}
	if err := r.json(ctx, node, request, &reply); err != nil {
		return nil, err
	}
	if reply.Details == nil {
		return nil, errNotSolr
	}
	return reply.Details.follower(), nil
}

func (d *replicationDetails) follower() *Follower {
	details := cmp.Or(d.Follower, d.Slave)
	if details == nil {
		return nil
	}
	follower := &Follower{
		Leader: withoutLogin(cmp.Or(details.LeaderURL, details.MasterURL)), Poll: parsePollInterval(details.PollInterval),
		Paused: details.IsPollingDisabled == "true", LeaderUnreachable: details.Error != "", Commit: commitTime(d.IndexVersion),
	}
	follower.Fetching, _ = time.ParseDuration(details.TimeElapsed) // It is absent between downloads.
	// Solr records a failed attempt under both keys.
	if details.ReplicationFailedAt == details.IndexReplicatedAt {
		follower.FailedAt = details.ReplicationFailedAt
	}
	leader := cmp.Or(details.LeaderDetails, details.MasterDetails)
	if leader == nil {
		return follower
	}
	offer := cmp.Or(leader.Leader, leader.Master)
	if offer != nil {
		follower.LeaderPaused = offer.ReplicationEnabled == "false"
		follower.LeaderCommit = commitTime(offer.ReplicableVersion)
	}
	return follower
}

// commitTime reads what the replication handler calls a version.
func commitTime(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

func parsePollInterval(text string) time.Duration {
	var hours, minutes, seconds time.Duration
	_, _ = fmt.Sscanf(text, "%d:%d:%d", &hours, &minutes, &seconds) // A follower that does not poll has none.
	return hours*time.Hour + minutes*time.Minute + seconds*time.Second
}

func withoutLogin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return "its leader"
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}).String()
}
