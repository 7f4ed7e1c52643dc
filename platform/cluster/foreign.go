package cluster

// Foreign is how someone else has installed a Solr node.
type Foreign struct {
	User string `json:"user"`
	Home string `json:"home"`
	// Logs is its log folder.
	Logs string `json:"logs,omitempty"`
	// Unit starts it, and its start script reads Include. A bundle knows neither.
	Unit    string `json:"unit,omitempty"`
	Include string `json:"include,omitempty"`
	// SlowLogApart says that its Log4j keeps slow requests from the root logger, as Solr's own configuration does.
	SlowLogApart bool `json:"slow_log_apart,omitempty"`
}
