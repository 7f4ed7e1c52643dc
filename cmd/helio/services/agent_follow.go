package services

import (
	"net"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"helioscope/agents/hostagent/follow"
	"helioscope/cmd/helio/cli"
	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/solrapi"
)

// followFlags are the agent's flags about logs.
type followFlags struct {
	config                            follow.Config
	logs, consoles                    []string
	node, passwordFile, authorityFile string
}

func (f *followFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.logs, "follow", nil,
		"ship the logs that match this `PATTERN`, in quotes and with their rotated names; repeat it")
	flags.StringArrayVar(&f.consoles, "console", nil, "the same `PATTERN` for console output: any text is an event, but for Solr's own log")
	flags.StringVar(&f.config.Cluster, "cluster", "", "label the events with this cluster `NAME`")
	flags.StringVar(&f.config.Host, "host", "", "label the events with this host `NAME` (default: this one's)")
	flags.StringVar(&f.node, "node", "", "label the events with this node `NAME`")
	flags.StringVar(&f.config.Broker.Address, "broker", "", "the meta node's broker, as `HOST:PORT`")
	flags.StringVar(&f.passwordFile, "password-file", "", "the `FILE` with the producer's password")
	flags.StringVar(&f.authorityFile, "ca-file", "", "the PEM `FILE` with the meta node's authority, which turns TLS on")
	flags.StringVar(&f.config.StateDir, "state-dir", "", "the `DIR` in which it notes how far it has read")
}

func (f *followFlags) configs() ([]follow.Config, error) {
	config := f.config
	for i, pattern := range append(f.logs, f.consoles...) {
		if _, err := filepath.Glob(pattern); err != nil {
			return nil, cli.Usagef("%q is no pattern; use *, ? and [...] as a shell does", pattern)
		}
		config.Logs = append(config.Logs, follow.Log{Pattern: pattern, Node: f.node, Console: i >= len(f.logs)})
	}
	if config.Logs == nil {
		return nil, nil
	}
	_, _, err := net.SplitHostPort(config.Broker.Address)
	if err != nil || config.Cluster == "" || f.passwordFile == "" || config.StateDir == "" {
		return nil, cli.Usagef("to ship logs, give --cluster, --broker HOST:PORT, --password-file and --state-dir")
	}
	access, err := solrapi.ReadAccess(rabbitmq.Producer, f.passwordFile, f.authorityFile)
	if err != nil {
		return nil, err
	}
	config.Broker.Username, config.Broker.Password, config.Authority = access.Username, access.Password, access.Authority
	if config.Host == "" {
		config.Host, _ = os.Hostname()
	}
	return []follow.Config{config}, nil
}
