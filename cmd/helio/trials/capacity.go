package trials

import (
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/lab/loadtest"
	"helioscope/lab/loadtest/capacity"
	"helioscope/platform/cluster"
	"helioscope/platform/render"
)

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

func (f *fitFlags) check() error {
	r := ranges{cli.CheckReportPath("html", f.html, ".html")}
	r.require(f.choice.X != "" && f.choice.Y != "", "give the columns, as --x COLUMN --y COLUMN")
	r.require(f.choice.Decimal == "" || f.choice.Decimal == "." || f.choice.Decimal == ",", "--decimal is . or ,")
	r.require(math.Abs(f.offset) <= math.MaxFloat64 && math.Abs(f.target) <= math.MaxFloat64, "--offset and --target are finite numbers")
	f.choice.Where = map[string]string{}
	for _, condition := range f.where {
		column, value, found := strings.Cut(condition, "=")
		r.require(found, "--where takes COLUMN=VALUE, not %q", condition)
		f.choice.Where[column] = value
	}
	return r.err
}

func (f *fitFlags) read(name string) (capacity.Data, error) {
	home, _ := cluster.FindHome() // A file needs none.
	run, notRun := loadtest.Find(home, name)
	if notRun == nil {
		table, leftOut, err := run.Settled()
		if err != nil {
			return capacity.Data{}, err
		}
		data, err := capacity.ReadCSV(strings.NewReader(table), f.choice)
		if leftOut > 0 {
			data.Warnings = append(data.Warnings, "Left out as unstable, failing or cut short: "+render.Counted(leftOut, "step")+".")
		}
		return data, err
	}
	if info, err := os.Stat(name); err == nil && (info.IsDir() || strings.HasSuffix(name, ".json")) {
		return capacity.Data{}, notRun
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
	fmt.Printf("%s\nR² = %.4f, from %d points%s\n", cli.OneLine(fit.Formula()), fit.R2, fit.Points, map[bool]string{true: ", with the offset estimated"}[fit.OffsetEstimated])
	answer := fit.Answer()
	if answer != "" {
		fmt.Println(cli.OneLine(answer))
	}
	for _, text := range fit.Warnings {
		fmt.Println("Warning:", cli.OneLine(text))
	}
	return nil
}
