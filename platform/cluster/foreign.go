package cluster

// ByBundle is the provider of an adopted cluster whose hosts helio does not log in to. The site installs the agents.
const ByBundle = "bundle"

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

// HasLogins tells whether helio reaches the cluster's hosts over SSH.
func (c *Cluster) HasLogins() bool { return c.Provider == OverSSH || c.Provider == OnEC2 }
