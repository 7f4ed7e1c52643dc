package trials

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/loadtest"
	"helioscope/lab/loadtest/workload"
	"helioscope/platform/cluster"
	"helioscope/platform/render"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
	"helioscope/provisioning/lifecycle"
)

func BenchCommand() *cobra.Command {
	return cli.Parent("bench", "Load a cluster with documents or queries, and name what limits it", benchIndexCommand(), benchQueryCommand(), benchListCommand(), benchCompareCommand())
}

// benchFlags are those of both load tests.
type benchFlags struct {
	cluster, username, passwordFile, authorityFile string
	urls                                           []string
	file, idField, config, out                     string
	seed                                           uint64
	yes, direct, asJSON                            bool
}

func (f *benchFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.cluster, "cluster", "", "the Solr cluster's `NAME` (default: the only one)")
	flags.StringSliceVar(&f.urls, "url", nil, "in place of a cluster, a Solr at these `ADDRESSES`, such as http://solr1:8983/solr")
	flags.StringVar(&f.username, "username", "", "with --url, log in with this `NAME`")
	flags.StringVar(&f.passwordFile, "password-file", "", "and the password in this `FILE`")
	flags.StringVar(&f.authorityFile, "ca-file", "", "with --url, trust the certificates in this `FILE`")
	flags.BoolVar(&f.direct, "direct", false, "send to a remote cluster's nodes directly, and not through SSH")
	flags.StringVar(&f.file, "file", "", "load the documents in this NDJSON `FILE`, and not generated ones")
	flags.StringVar(&f.idField, "id-field", "id", "the `NAME` of their unique key")
	flags.StringVar(&f.config, "config", "", "make the scratch collections with the configset in this `FOLDER`")
	flags.Uint64Var(&f.seed, "seed", 1, "generate other documents, queries and arrivals with another `N`")
	flags.StringVar(&f.out, "out", "", "write the results to this `FOLDER` (default: a new one in $HELIO_HOME/bench)")
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask before loading a cluster that helio did not create")
	cli.AddJSONFlag(command, &f.asJSON)
	command.MarkFlagsMutuallyExclusive("cluster", "url")
	command.MarkFlagsRequiredTogether("username", "password-file")
}

func (f *benchFlags) documents() (workload.Documents, error) {
	if f.file == "" {
		return workload.Seeded(f.seed), nil
	}
	in, err := openInput(f.file)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err == nil && info.Size() > workload.MostFileBytes {
		return nil, fmt.Errorf("%s: %w", f.file, workload.ErrTooLarge)
	}
	file, err := workload.ReadNDJSON(in, filepath.Base(f.file), f.idField)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.file, err)
	}
	cli.Note("Read %s.", render.Counted(int(file.Len()), "document"))
	if file.Replaced > 0 {
		cli.Note("Left out %s whose id comes again later.", render.Counted(file.Replaced, "line"))
	}
	return file, nil
}

// openInput takes "-" for standard input.
func openInput(path string) (*os.File, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	return os.Open(path)
}

func (f *benchFlags) bench(m *lifecycle.Manager) (*loadtest.Bench, error) {
	b := &loadtest.Bench{Manager: m, ConfigDir: f.config, Out: f.out}
	if len(f.urls) == 0 {
		if f.username+f.authorityFile != "" {
			return nil, cli.Usagef("--username and --ca-file are for --url; helio has the login of a cluster that it knows")
		}
		c, err := m.Home.Pick(cluster.Solr, f.cluster, "--cluster")
		if err != nil {
			return nil, err
		}
		b.Cluster, b.Nodes, b.Solr = c, fleet.NodeURLs(c), fleet.Client(c)
		if f.direct {
			b.Solr.Transport.DialContext = cluster.Direct
		} else if c.HasLogins() {
			cli.Note("The load goes through SSH, which adds latency and CPU. From a machine that reaches the nodes, give --direct.")
		}
		return b, nil
	}
	for _, given := range f.urls {
		address, err := url.Parse(given)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" || address.User != nil || address.RawQuery != "" {
			return nil, cli.Usagef("--url takes addresses such as http://solr1:8983/solr; a login goes in --username and --password-file")
		}
		path := strings.TrimRight(address.EscapedPath(), "/")
		if strings.Contains(path, "/solr/") {
			return nil, cli.Usagef("--url ends at /solr; a collection's name goes in --collection")
		} else if path == "" {
			path = "/solr"
		}
		b.Nodes = append(b.Nodes, address.Scheme+"://"+address.Host+path)
	}
	access, err := solrapi.ReadAccess(f.username, f.passwordFile, f.authorityFile)
	b.Solr = access.Client(b.Nodes...)
	return b, err
}

// consent asks before anything is sent to a cluster that someone may depend on.
func (f *benchFlags) consent(ctx context.Context, b *loadtest.Bench, what string) error {
	if f.yes || b.Cluster != nil && !b.Cluster.Adopted {
		return nil
	}
	cli.Note("helio did not create %s. This test %s, and its users may feel that.", b.Name(), what)
	if !cli.Confirm(ctx, "Load it?") {
		return errors.New("nothing was sent; answer yes, or give --yes")
	}
	return nil
}

// conclude shows what a test has measured, however it ended.
func (f *benchFlags) conclude(ctx context.Context, b *loadtest.Bench, run *loadtest.Run, err error) error {
	if run != nil {
		if err := f.print(run); err != nil {
			return err
		}
		cli.Note("\nThe report is %s, beside %s and %s.", filepath.Join(b.Out, loadtest.ReportFile), loadtest.RunFile, loadtest.ResultsFile)
	}
	switch {
	case ctx.Err() != nil:
		// What could not be undone is joined to the interruption.
		for line := range strings.Lines(fmt.Sprint(err)) {
			if err != nil && !strings.Contains(line, context.Canceled.Error()) && !strings.Contains(line, context.Cause(ctx).Error()) {
				cli.Note("helio: %s", strings.TrimSpace(line))
			}
		}
		cli.Note("helio: interrupted. %s", map[bool]string{true: "Nothing was measured yet.", false: "The results so far are kept."}[run == nil])
		return cli.ExitWith(cli.ExitFailed)
	case errors.Is(err, solrapi.ErrNoAnswer) && b.Cluster != nil:
		return fmt.Errorf("%w; `helio start %s` starts the cluster", err, b.Name())
	case errors.Is(err, solrapi.ErrNoAnswer):
		return fmt.Errorf("%w; check --url", err)
	case err == nil && run != nil && run.Failed():
		return cli.ErrUnhealthy
	}
	return err
}

func (f *benchFlags) print(run *loadtest.Run) error {
	if f.asJSON {
		return cli.PrintJSON(run)
	}
	return printResults(run.Table(), run.Findings, run.Warnings)
}

func printResults(table loadtest.Table, findings, warnings []string) error {
	rows := make([][]any, len(table.Rows))
	for i, row := range table.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], cell)
		}
	}
	err := cli.PrintTable(strings.ToUpper(strings.Join(table.Headings, " ")), rows)
	if len(findings)+len(warnings) > 0 {
		fmt.Println()
	}
	for _, text := range findings {
		fmt.Println(cli.OneLine(text))
	}
	for _, text := range warnings {
		fmt.Println("Warning:", cli.OneLine(text))
	}
	return err
}
