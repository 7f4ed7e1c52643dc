package component

import (
	"fmt"
	"slices"
	"strings"
)

// The pinned components. An unpinned Solr 10 would pull in a JDK without the security manager.
var (
	JDK      = Component{Name: "openjdk", Version: "21.0.10", Source: Conda{Program: "lib/jvm/bin/java", Size: 1.5e9}}
	RabbitMQ = Component{Name: "rabbitmq-server", Version: "4.2.5", Source: Conda{
		Program: "lib/rabbitmq/sbin/rabbitmq-server", With: []string{"erlang=27.3.4"}, Size: 600e6,
	}}
	Supervisor = Component{Name: "supervisor", Version: "4.3.0", Source: Conda{Program: "bin/supervisord", Size: 400e6}}

	Prometheus = Component{Name: "prometheus", Source: Debian{
		Packages: []string{"prometheus"}, Program: "usr/bin/prometheus", Probe: []string{"--version"},
		// These are for its web pages, and it runs without them.
		Libraries: []string{
			"fonts-glyphicons-halflings?", "libjs-bootstrap4?", "libjs-d3?", "libjs-eonasdan-bootstrap-datetimepicker?", "libjs-jquery?",
			"libjs-jquery-hotkeys?", "libjs-moment?", "libjs-moment-timezone?", "libjs-mustache?", "libjs-popper.js?", "libjs-rickshaw?",
		},
	}}
	NodeExporter = Component{Name: "node_exporter", Source: Debian{
		Packages: []string{"prometheus-node-exporter"}, Program: "usr/bin/prometheus-node-exporter",
		OtherName: "node_exporter", Probe: []string{"--version"},
	}}
	// Debian's build reads its templates from a fixed path, so it does not run unpacked.
	Alertmanager = Component{Name: "alertmanager", Source: Debian{
		Packages: []string{"prometheus-alertmanager"}, Program: "usr/bin/prometheus-alertmanager",
		OtherName: "alertmanager", Probe: []string{"--version"}, SystemOnly: true,
	}}
	// Debian's collectd only suggests the libraries of its plugins, so one on PATH may be unable to speak AMQP.
	Collectd = Component{Name: "collectd", Source: Debian{
		Packages: []string{"collectd-core"}, Libraries: []string{"librabbitmq4", "libyajl2", "libudev1", "libcap2"},
		Program: "usr/sbin/collectd", Probe: []string{"-t", "-C", "/dev/stdin"}, ProbeInput: "LoadPlugin amqp\n",
	}}

	// Solr's start script needs ps.
	Procps = Component{Name: "procps", Source: Debian{Packages: []string{"procps"}, Program: "usr/bin/ps", Probe: []string{"--version"}}}

	// docker-compose.yml pins the same versions. Grafana reads the dashboards' schema from 12.2 on.
	Logstash = Component{Name: "logstash", Version: "9.5.5", Source: Maker{
		Repository: "https://artifacts.elastic.co/packages/9.x/apt", PackageVersion: "1:%s-1", Program: "usr/share/logstash/bin/logstash",
		KeyURL: "https://artifacts.elastic.co/GPG-KEY-elasticsearch", Fingerprint: "46095ACC8548582C1A2699A9D27D666CD88E42B4",
	}}
	Grafana = Component{Name: "grafana", Version: "12.4.12", Source: Maker{
		Repository: "https://apt.grafana.com", PackageVersion: "%s", Program: "usr/share/grafana/bin/grafana",
		KeyURL: "https://apt.grafana.com/gpg-full.key", Fingerprint: "B53AE77BADB630A683046005963FA27710458545",
	}}

	// Helio is the running binary, which is also the indexer and the console.
	Helio = Component{Name: "helio", Source: Self{}}
)

// FromSystem are the components that a host's own system provides.
var FromSystem = []Component{Prometheus, NodeExporter, Alertmanager, Collectd, Procps, Logstash, Grafana}

// SolrVersions are the versions that can be installed. The first is the default.
var SolrVersions = []string{"9.10.1", "10.0.0"}

// CheckSolrVersion refuses a version that cannot be installed.
func CheckSolrVersion(version string) error {
	if !slices.Contains(SolrVersions, version) {
		return fmt.Errorf("there is no package of Solr %q; use one of %s", version, strings.Join(SolrVersions, ", "))
	}
	return nil
}

// Solr is Solr's distribution, which also has ZooKeeper's jars. It runs on the JDK component.
func Solr(version string) Component {
	return Component{Name: "apache-solr", Version: version, Source: Conda{Program: "libexec/apache-solr/bin/solr", Alone: true, Size: 1e9}}
}
