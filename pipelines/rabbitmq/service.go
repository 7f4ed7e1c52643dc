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
	//go:embed guard-hooks.sh
	guardHooks []byte
)

// diskGuard acts below the 256 MB at which the broker blocks its producers, and while there is still room to copy a
// write-ahead log and to open the next.
var diskGuard = service.DiskGuard{StartAbove: 250e6, StopBelow: 64e6, Hooks: guardHooks}

// Ports are the ports that the broker would like.
var Ports = map[string]int{"amqp": 5672, "metrics": 15692, "distribution": 25672, "epmd": 14369}

// The name of the port that other hosts use, and the number that it would like.
const (
	TLSPort          = "amqps"
	PreferredTLSPort = 5671
)

// Options are the broker's accounts, its limit and its way in from other hosts.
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
	installed, secrets := site.Locate(component.RabbitMQ), options.Secrets
	data := map[string]any{
		"Site": site, "MaxMessageBytes": MaxMessageBytes, "QueueSize": options.QueueSize, "TLSBind": options.TLSBind, "TLSPort": site.Ports[TLSPort],
		"ProducerPassword": secrets[ProducerSecret], "ConsumerPassword": secrets[ConsumerSecret],
	}
	return diskGuard.Cover(service.Service{
		Site:       site,
		Components: []component.Component{component.RabbitMQ},
		Dirs:       []string{"data", "logs"},
		Files: []service.File{
			{Name: "rabbitmq.conf", Content: service.Render(configTemplate, data)},
			{Name: "advanced.config", Content: advancedConfig},
			{Name: "definitions.json", Content: service.Render(definitionsTemplate, data), Secret: true},
			{Name: "enabled_plugins", Content: []byte("[rabbitmq_prometheus].\n")},
			{Name: ".erlang.cookie", Content: []byte(secrets[CookieSecret]), Secret: true},
			{Name: "tls.pem", Content: []byte(options.TLS.Certificate + options.TLS.Key), Secret: true},
		},
		Command: []string{installed.Program},
		Env: map[string]string{
			"PATH": installed.Root + "/bin:/usr/bin:/bin",
			// The script then becomes the broker, and is not a parent that could die without it.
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
			"RABBITMQ_CTL_ERL_ARGS":         "-kernel inet_dist_use_interface {127,0,0,1}",
			// Idle schedulers would otherwise spin, on cores that the store needs.
			"RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+sbwt none +sbwtdcpu none +sbwtdio none +stbt u -kernel inet_dist_use_interface {127,0,0,1}",
		},
		// The listener opens after the definitions are loaded.
		Ready:        service.Check{Address: site.HostPort("amqp"), Send: "AMQP\x00\x00\x09\x01", Expect: "RabbitMQ"},
		StartTimeout: 3 * time.Minute,
		StopTimeout:  time.Minute,
		URL:          "amqp://" + site.HostPort("amqp"),
	})
}
