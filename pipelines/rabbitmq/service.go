package rabbitmq

import (
	_ "embed"
	"strconv"
	"time"

	"helioscope/platform/component"
	"helioscope/platform/pki"
	"helioscope/platform/service"
)

var (
	//go:embed rabbitmq.conf.tmpl
	configTemplate string
	//go:embed definitions.json.tmpl
	definitionsTemplate string
	//go:embed advanced.config
	advancedConfig []byte
	//go:embed enabled_plugins
	enabledPlugins []byte
	//go:embed guard-hooks.sh
	guardHooks []byte
)

// diskGuard stops the broker only below the 256 MB at which that blocks its producers, but while there is still room to
// copy a write-ahead log and to open the next.
var diskGuard = service.DiskGuard{StartAbove: 250e6, StopBelow: 64e6, Hooks: guardHooks}

// Ports are the broker's preferred ports.
var Ports = map[string]int{"amqp": 5672, "metrics": 15692, "distribution": 25672, "epmd": 14369}

// TLSPort names the port that other hosts connect to, and PreferredTLSPort is its preferred number.
const (
	TLSPort          = "amqps"
	PreferredTLSPort = 5671
)

// loopbackOnly keeps Erlang's distribution protocol off the network.
const loopbackOnly = "-kernel inet_dist_use_interface {127,0,0,1}"

// Options are the broker's accounts, its limit and its listener for other hosts.
type Options struct {
	Secrets map[string]string
	// QueueSize is the backlog in bytes at which a queue refuses messages.
	QueueSize uint64
	// TLS and the address TLSBind are for the member's TLSPort, if it has one.
	TLS     pki.Pair
	TLSBind string
}

// Describe returns the broker's service.
func Describe(site service.Site, options Options) service.Service {
	installed := site.Locate(component.RabbitMQ)
	secrets := options.Secrets
	data := map[string]any{
		"Site":             site,
		"MaxMessageBytes":  MaxMessageBytes,
		"QueueSize":        options.QueueSize,
		"TLSBind":          options.TLSBind,
		"TLSPort":          site.Ports[TLSPort],
		"ProducerPassword": secrets[ProducerSecret],
		"ConsumerPassword": secrets[ConsumerSecret],
	}
	return diskGuard.Wrap(service.Service{
		Site:       site,
		Components: []component.Component{component.RabbitMQ},
		Dirs:       []string{"data", "logs"},
		Files: []service.File{
			{Name: "rabbitmq.conf", Content: service.Render(configTemplate, data)},
			{Name: "advanced.config", Content: advancedConfig},
			{Name: "definitions.json", Content: service.Render(definitionsTemplate, data), Secret: true},
			{Name: "enabled_plugins", Content: enabledPlugins},
			{Name: ".erlang.cookie", Content: []byte(secrets[CookieSecret]), Secret: true},
			{Name: "tls.pem", Content: []byte(options.TLS.Certificate + options.TLS.Key), Secret: true},
		},
		Command: []string{installed.Program},
		Env: map[string]string{
			"PATH": installed.Root + "/bin:/usr/bin:/bin",
			// The start script then execs the broker. As the broker's parent, it could die and leave that running.
			"RUNNING_UNDER_SYSTEMD":         "true",
			"RABBITMQ_NODENAME":             "helio@localhost",
			"RABBITMQ_CONFIG_FILE":          site.Path("rabbitmq.conf"),
			"RABBITMQ_ADVANCED_CONFIG_FILE": site.Path("advanced.config"),
			"RABBITMQ_ENABLED_PLUGINS_FILE": site.Path("enabled_plugins"),
			"RABBITMQ_MNESIA_BASE":          site.Path("data"),
			"RABBITMQ_LOG_BASE":             site.Path("logs"),
			"RABBITMQ_DIST_PORT":            strconv.Itoa(site.Ports["distribution"]),
			"ERL_EPMD_ADDRESS":              "127.0.0.1",
			"ERL_EPMD_PORT":                 strconv.Itoa(site.Ports["epmd"]),
			"ERL_CRASH_DUMP_SECONDS":        "0",
			"RABBITMQ_CTL_ERL_ARGS":         loopbackOnly,
			// Idle schedulers would otherwise spin, on cores that the store needs.
			"RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+sbwt none +sbwtdcpu none +sbwtdio none +stbt u " + loopbackOnly,
		},
		// The listener opens after the definitions are loaded.
		Ready:        service.Check{Address: site.HostPort("amqp"), Send: "AMQP\x00\x00\x09\x01", Expect: "RabbitMQ"},
		StartTimeout: 3 * time.Minute,
		StopTimeout:  time.Minute,
		URL:          "amqp://" + site.HostPort("amqp"),
	})
}
