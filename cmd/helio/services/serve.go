package services

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/spf13/cobra"

	"helioscope/agents/hostagent"
	"helioscope/cmd/helio/cli"
	"helioscope/lab/demo"
	"helioscope/meta-node/banana"
	"helioscope/meta-node/clusterexporter"
	"helioscope/meta-node/console"
	"helioscope/meta-node/gateway"
	"helioscope/pipelines/enrich"
	"helioscope/pipelines/indexer"
)

// ServeCommand is what the runners start. It is hidden, and not a public name.
func ServeCommand() *cobra.Command {
	command := cli.Parent("serve", "Run one of helio's own services in the foreground",
		server("indexer", indexer.Run),
		server("console", console.Run),
		server("banana", banana.Run),
		server("traffic", demo.RunTraffic),
		server("cluster_exporter", clusterexporter.Run),
		server("agent", hostagent.Run),
		server("gateway", gateway.Run),
	)
	command.Hidden = true
	return command
}

func server[Config any](name string, run func(context.Context, Config) error) *cobra.Command {
	return &cobra.Command{Use: name + " CONFIG", Args: cli.Arguments(1, 1), RunE: func(command *cobra.Command, args []string) error {
		content, err := os.ReadFile(args[0])
		if err != nil {
			return err
		}
		var config Config
		if err := json.Unmarshal(content, &config); err != nil {
			return fmt.Errorf("%s is damaged (%w); `helio start` writes it again", args[0], err)
		}
		log.SetOutput(maskedLog{command.ErrOrStderr()})
		return run(command.Context(), config)
	}}
}

// maskedLog masks a service's own log, whose errors can quote an address or another service's answer.
type maskedLog struct{ to io.Writer }

func (l maskedLog) Write(line []byte) (int, error) {
	_, err := io.WriteString(l.to, enrich.Mask(string(line)))
	return len(line), err
}
