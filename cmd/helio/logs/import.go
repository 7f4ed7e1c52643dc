package logs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	metanode "helioscope/meta-node"
	"helioscope/meta-node/backfill"
	"helioscope/pipelines/indexer"
	"helioscope/pipelines/ledger"
	"helioscope/pipelines/parse"
	"helioscope/platform/cluster"
	"helioscope/platform/timerange"
)

func importCommand() *cobra.Command {
	var (
		files  cli.LogFiles
		tz     cli.ZoneFlag
		asJSON bool
	)
	command := &cobra.Command{
		Use:   "import FILE...",
		Short: "Make log files searchable",
		Long: cli.AboutFiles + `
A file is known by its content, so importing it again, or after it has grown or been rotated, adds only what is new.
Of an attached node's file it adds only what that node has not shipped, and so fills a gap. The node is known by the
lines that it did ship; if the file has none of those, give --node or --host.
Imported events keep their own times, and are kept for store.retention_days from today.`,
		Example: `  helio logs import /var/solr/logs --cluster old --tz Europe/Berlin
  helio logs import solr.log* --node solr1:8983_solr`,
		Args: cli.Arguments(1, -1),
	}
	files.AddLabelFlags(command, &tz)
	cli.AddJSONFlag(command, &asJSON)
	return cli.OnMeta(command, func(ctx context.Context, meta *cluster.Cluster, paths []string) error {
		if err := files.Find(paths, tz.Zone()); err != nil {
			return err
		}
		named, err := sieveFor(ctx, meta, files.Options)
		if err != nil {
			return err
		}
		recognisers := newRecognisers(meta, &files)
		files.ShowProgress()
		err = files.Each(ctx, func(file parse.File, read parse.Source) error {
			sieve := named
			if sieve == nil {
				sieve = recognisers[parse.Unrotated(file.Path)].Filter
			}
			imported, err := metanode.Indexer(meta).Import(ctx, file.Name, read, sieve)
			switch {
			case err != nil && imported.Added+imported.Known > 0:
				return fmt.Errorf("%w; %d events before that are imported, and importing the file again repeats none", err, imported.Added+imported.Known)
			case err != nil:
				return err
			}
			files.Meter.Print(describeImport(imported, asJSON))
			if imported.Rejected > 0 {
				return fmt.Errorf("%d events were rejected; `helio logs rejected` says why", imported.Rejected)
			}
			return nil
		})
		if ctx.Err() != nil {
			return err
		}
		return errors.Join(err, finishRecognised(ctx, meta, &files, recognisers))
	})
}

// newRecognisers has one for each log, by the path that its files had before they were rotated.
func newRecognisers(meta *cluster.Cluster, files *cli.LogFiles) map[string]*backfill.Recogniser {
	console := metanode.Console(meta)
	var report *ledger.Report
	logs := backfill.Logs{Searcher: console, Shipped: metanode.Indexer(meta).Shipped}
	logs.Ledger = func(ctx context.Context) (ledger.Report, error) {
		if report == nil {
			read, err := console.Verify(ctx, timerange.Range{})
			if err != nil {
				return read, err
			}
			report = &read
		}
		return *report, nil
	}
	recognisers := map[string]*backfill.Recogniser{}
	for _, set := range files.Sets {
		recognisers[parse.Unrotated(set[0].Path)] = &backfill.Recogniser{Logs: logs, Cluster: files.Options.Cluster}
	}
	return recognisers
}

// finishRecognised names the nodes that were recognised, and labels the events that were imported before they were.
func finishRecognised(ctx context.Context, meta *cluster.Cluster, files *cli.LogFiles, recognisers map[string]*backfill.Recogniser) error {
	for _, set := range files.Sets {
		log := parse.Unrotated(set[0].Path)
		recogniser := recognisers[log]
		for _, writer := range recogniser.Writers {
			cli.Note("%s", cli.OneLine(fmt.Sprintf("%s has the lines of %s of %s, so what that has shipped was skipped.",
				log, cmp.Or(writer.Node, writer.Host), writer.Cluster)))
		}
		if !recogniser.NeedsSecondPass() {
			continue
		}
		if slices.ContainsFunc(set, func(file parse.File) bool { return file.Size == 0 && !file.InFolder }) {
			cli.Note("A pipe cannot be read twice, so its first events have no node. To close that node's gaps, import it again with --node.")
			continue
		}
		err := set.Each(files.Options, func(int) {}, func(file parse.File, read parse.Source) error {
			_, err := metanode.Indexer(meta).Import(ctx, file.Name, read, recogniser.Filter)
			if errors.Is(err, parse.ErrNoLog) {
				return nil
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("label the first events of %s with their node: %w; import it again with --node", cli.OneLine(log), err)
		}
	}
	return nil
}

func sieveFor(ctx context.Context, meta *cluster.Cluster, labels parse.Options) (indexer.ImportFilter, error) {
	gaps, err := backfill.Find(ctx, metanode.Console(meta), ledger.Producer{Cluster: labels.Cluster, Host: labels.Host, Node: labels.Node})
	switch {
	case gaps != nil:
		cli.Note("%s of %s is in the ledger, so what it has shipped is skipped.", gaps.Node, gaps.Cluster)
		return gaps.Filter, nil
	case err == nil && labels.Node != "":
		cli.Note("`helio logs verify` knows no node %s, so the lines themselves are looked for in the store.", labels.Node)
	}
	return nil, err
}

func describeImport(imported indexer.Imported, asJSON bool) string {
	if asJSON {
		line, _ := json.Marshal(imported) // It has only texts and counts.
		return string(line)
	}
	return fmt.Sprintf("%s: %s; %d added, %d were there already", cli.OneLine(imported.File), imported.Summary.Describe(), imported.Added, imported.Known+imported.Shipped)
}
