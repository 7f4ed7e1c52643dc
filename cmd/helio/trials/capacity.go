package trials

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/loadtest"
	"helioscope/lab/loadtest/capacity"
	"helioscope/platform/cluster"
)

// CapacityCommand is `helio capacity`.
func CapacityCommand() *cobra.Command {
	return cli.Parent("capacity", "Size a cluster from measurements", capacityFitCommand())
}

type fitFlags struct {
	choice         capacity.Choice
	offset, target float64
	where          []string
	asJSON         bool
	html           string
}

func capacityFitCommand() *cobra.Command {
	var f fitFlags
	command := &cobra.Command{
		Use:   "fit FILE --x COLUMN --y COLUMN",
		Short: "Fit response time to a resource, and tell how much a target needs",
		Long: `Fit finds R = a0 + a1 ln(x - offset) by least squares. FILE is a CSV file, "-" for standard input, or a load test's id,
folder or run.json. Of a load test it leaves out the unstable steps.`,
		Example: `  helio capacity fit sizes.csv --x cpu_mhz --y p95_s --offset 1023 --target 5
  helio capacity fit query-20260131-090000 --x cores --y p99_ms --where rate=100 --target 150`,
		Args: cli.Arguments(1, 1),
		RunE: f.run,
	}
	flags := command.Flags()
	flags.StringVar(&f.choice.X, "x", "", "the `COLUMN` of the resource")
	flags.StringVar(&f.choice.Y, "y", "", "the `COLUMN` of the response time")
	flags.Float64Var(&f.offset, "offset", 0, "the part of x that does no work, as a `NUMBER` (default: estimated)")
	flags.Float64Var(&f.target, "target", 0, "tell the x at which y is this `NUMBER`")
	flags.StringArrayVar(&f.where, "where", nil, "only the rows with this `COLUMN=VALUE`")
	flags.StringVar(&f.choice.Decimal, "decimal", "", "the decimal `MARK`, . or , where the file does not show which")
	flags.StringVar(&f.html, "html", "", "write a page with a chart to this `FILE`, or to standard output for -")
	cli.AddJSONFlag(command, &f.asJSON)
	command.MarkFlagsMutuallyExclusive("json", "html")
	return command
}

// check checks the flags, and puts those of --where into the choice.
func (f *fitFlags) check() error {
	err := cmp.Or(
		cli.CheckReportPath("html", f.html, ".html"),
		require(f.choice.X != "" && f.choice.Y != "", "give the columns, as --x COLUMN --y COLUMN"),
		require(slices.Contains([]string{"", ".", ","}, f.choice.Decimal), "--decimal is . or ,"),
		require(max(math.Abs(f.offset), math.Abs(f.target)) <= math.MaxFloat64, "--offset and --target are finite numbers"))
	if err != nil {
		return err
	}
	f.choice.Where = map[string]string{}
	for _, condition := range f.where {
		column, value, found := strings.Cut(condition, "=")
		if !found {
			return cli.Usagef("--where takes COLUMN=VALUE, not %q", condition)
		}
		f.choice.Where[column] = value
	}
	return nil
}

// read reads the load test that name stands for, or else the CSV file.
func (f *fitFlags) read(name string) (capacity.Data, error) {
	home, _ := cluster.FindHome() // A file can be read without a home.
	run, findErr := loadtest.Find(home, name)
	if findErr == nil {
		return capacity.ReadRun(run, f.choice)
	}
	info, err := os.Stat(name)
	meantAsRun := err == nil && (info.IsDir() || strings.HasSuffix(name, ".json"))
	if meantAsRun {
		return capacity.Data{}, findErr
	}
	in, err := openInput(name)
	if err != nil {
		return capacity.Data{}, fmt.Errorf("%w; give a CSV file, or a run that `helio bench list` shows", err)
	}
	defer in.Close()
	return capacity.ReadCSV(in, f.choice)
}

func (f *fitFlags) run(command *cobra.Command, args []string) error {
	if err := f.check(); err != nil {
		return err
	}
	data, err := f.read(args[0])
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	var offset *float64
	if command.Flags().Changed("offset") {
		offset = &f.offset
	}
	fit, err := capacity.New(data, offset)
	if err != nil {
		return err
	}
	if command.Flags().Changed("target") {
		fit.Aim(f.target)
	}
	switch {
	case f.asJSON:
		return cli.PrintJSON(fit)
	case f.html != "":
		return cli.WriteReport(f.html, fit.WriteHTML)
	}
	fit.WriteText(os.Stdout)
	return nil
}
