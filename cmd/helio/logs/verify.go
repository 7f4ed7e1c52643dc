package logs

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"helioscope/agents/hostagent/follow"
	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/pipelines/event"
	"helioscope/pipelines/ledger"
	"helioscope/platform/cluster"
)

func verifyCommand() *cobra.Command {
	var (
		times  cli.SpanFlags
		asJSON bool
	)
	command := &cobra.Command{
		Use:   "verify",
		Short: "Account for every event that each node logged, and name the gaps",
		Long: `For each node: produced = indexed + shed + filtered + rejected + expired + pending + missing.

  indexed   it is in the store, as it was shipped or from an import that filled its gap
  shed      the node gave it up, because its spool was full, or still had it when it was retired
  filtered  a site's Logstash filter dropped it
  rejected  it could not be indexed, and "helio logs rejected" has it
  expired   retention deleted it
  pending   it is still in a spool, a queue or an indexer
  missing   it should have arrived, and nothing accounts for it

It exits 1 if anything is missing or stored twice, or a node is silent. "helio logs retire" is for a node that is gone for good.
Other imports and collectd are outside the ledger.`,
		Args: cobra.NoArgs,
	}
	times.AddTo(command, "24h")
	cli.AddJSONFlag(command, &asJSON)
	return cli.OnMeta(command, func(ctx context.Context, meta *cluster.Cluster, _ []string) error {
		report, err := metanode.Console(meta).Verify(ctx, times.Span)
		if err != nil {
			return err
		}
		if asJSON {
			err = cli.PrintJSON(report)
		} else {
			err = printLedger(report, &times)
		}
		if err == nil && (report.Missing > 0 || report.Duplicates > 0 || report.Silent > 0) {
			return cli.ErrUnhealthy
		}
		return err
	})
}

func printLedger(report ledger.Report, times *cli.SpanFlags) error {
	if len(report.Nodes) == 0 {
		cli.Note("No node has logged in this range of time.")
		return nil
	}
	var rows [][]any
	for _, n := range report.Nodes {
		rows = append(rows, []any{n.Cluster, cmp.Or(n.Node, n.Host), n.State, n.Produced, n.Indexed, n.Shed, n.Filtered, n.Rejected, n.Expired, n.Pending, n.Missing})
	}
	if err := cli.PrintTable("CLUSTER NODE STATE PRODUCED INDEXED SHED FILTERED REJECTED EXPIRED PENDING MISSING", rows); err != nil {
		return err
	}
	fmt.Println()
	for _, node := range report.Nodes {
		for _, finding := range findings(node, times) {
			fmt.Println(cli.OneLine(cmp.Or(node.Node, node.Host) + ": " + finding))
		}
	}
	if report.Missing == 0 {
		fmt.Printf("None of %d events is missing.\n", report.Produced)
	} else {
		fmt.Printf("%d of %d events are missing. The node's own solr.log may have them: `helio logs import FILE --node NODE` adds them.\n", report.Missing, report.Produced)
	}
	return nil
}

func findings(node ledger.Node, times *cli.SpanFlags) []string {
	var found []string
	if node.State == ledger.Silent {
		found = append(found, fmt.Sprintf("silent since %s. It is down, or cannot reach the broker, or the indexer is down. "+
			"If it is gone for good, `helio logs retire` says so.", times.Show(node.LastHeard)))
	}
	if node.Shed > 0 {
		found = append(found, fmt.Sprintf("shed %d events: its spool was full while the broker was away, which a larger "+
			"appender.spool_size helps, or it still had them when it was retired.", node.Shed))
	}
	if node.Filled > 0 {
		found = append(found, fmt.Sprintf("%d of the indexed events come from imports that filled its gaps.", node.Filled))
	}
	if node.Missing > 0 && strings.HasSuffix(node.Node, event.AgentSuffix) {
		found = append(found, "a file that rotation took before it was read counts as one event, however many it had. "+
			"`helio logs search logger:"+follow.LossLogger+"` names those files.")
	}
	if node.Duplicates > 0 {
		found = append(found, fmt.Sprintf("%d events are stored twice, under another id or another day.", node.Duplicates))
	}
	for _, stream := range node.Streams {
		// An agent saves its events before it sends them.
		if stream.State == ledger.Crashed && !strings.HasSuffix(node.Node, event.AgentSuffix) {
			found = append(found, fmt.Sprintf("stream %s crashed. What it logged in its last second may be uncounted.", stream.ID))
		}
		for _, gap := range stream.Gaps {
			text := fmt.Sprintf("%d missing, seq %d to %d of stream %s", gap.Count, gap.FirstSeq, gap.LastSeq, stream.ID)
			for _, side := range []struct {
				word string
				at   time.Time
			}{{"after", gap.After}, {"before", gap.Before}} {
				if !side.at.IsZero() {
					text += fmt.Sprintf(", %s %s", side.word, times.Show(side.at))
				}
			}
			found = append(found, text)
		}
		more := stream.GapCount - len(stream.Gaps)
		if more > 0 {
			found = append(found, fmt.Sprintf("%d more gaps in stream %s; --since and --until show them.", more, stream.ID))
		}
	}
	return found
}
