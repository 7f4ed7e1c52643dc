package cluster

// Foreign describes a Solr node that someone else installed.
type Foreign struct {
	User string `json:"user"`
	Home string `json:"home"`
	// Logs is its log folder.
	Logs string `json:"logs,omitempty"`
	// Unit is its systemd unit, and Include its solr.in.sh. Both are empty for a cluster that was adopted by a bundle.
	Unit    string `json:"unit,omitempty"`
	Include string `json:"include,omitempty"`
	// SlowLogApart is true if its Log4j does not pass slow requests on to the root logger, as in Solr's own configuration.
	SlowLogApart bool `json:"slow_log_apart,omitempty"`
}
