package services

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"helioscope/agents/hostagent"
	"helioscope/cmd/helio/cli"
)

// AgentCommand is `helio agent`.
func AgentCommand() *cobra.Command {
	var config hostagent.Config
	var homes []string
	var logs followFlags
	command := &cobra.Command{
		Use:   "agent [--solr-home [NODE=]DIR] [--follow PATTERN]",
		Short: "Export a host's index sizes and their share in the page cache, and ship its GC logs and crash files",
		Long: `Agent runs in the foreground on a Solr host, as Solr's user. "helio attach" starts it for you.
With --solr-home it serves /metrics for Prometheus. NODE is the node's name there, and is DIR if it is left out.
With --follow or --console it ships files as they grow, across rotation and its own restart.`,
		Example: `  helio agent --solr-home solr-1:8983_solr=/var/solr/data
  helio agent --follow '/var/solr/logs/solr_gc.log*' --follow '/var/solr/logs/jvm_crash_*' --cluster shop \
    --broker meta:5671 --password-file amqp-password --ca-file helio-ca.pem --state-dir /var/solr/helio-agent`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			config.Homes, err = hostagent.ParseSolrHomes(homes)
			if err != nil {
				return cli.Usage(err)
			}
			config.Follow, err = logs.configs()
			if err != nil {
				return err
			}
			if len(homes) == 0 && config.Follow == nil {
				return cli.Usagef("give --solr-home, with the folder that has a node's cores, or --follow")
			}
			if config.Interval < time.Second {
				return cli.Usagef("--interval is at least 1s")
			}
			return hostagent.Run(command.Context(), config)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&homes, "solr-home", nil, "the folder that has a node's cores, as `[NODE=]DIR`; repeat it for each node")
	flags.StringVar(&config.Listen, "listen", fmt.Sprint("127.0.0.1:", hostagent.PreferredPort), "the `ADDRESS` to serve on")
	flags.DurationVar(&config.Interval, "interval", 15*time.Second, "the least time between two scans")
	logs.addTo(command)
	return command
}
