package cli

import (
	"cmp"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"helioscope/platform/render"
	"helioscope/platform/timerange"
)

// LimitFlag is --limit.
type LimitFlag int

// Type implements pflag.Value.
func (l *LimitFlag) Type() string { return "N" }

func (l *LimitFlag) String() string { return strconv.Itoa(int(*l)) }

// Set implements pflag.Value.
func (l *LimitFlag) Set(text string) error {
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 {
		return Usagef("give a whole number from 1 up")
	}
	*l = LimitFlag(limit)
	return nil
}

// ZoneFlag is --tz. Its zero value is UTC.
type ZoneFlag struct{ location *time.Location }

// Type implements pflag.Value.
func (z *ZoneFlag) Type() string { return "ZONE" }

func (z *ZoneFlag) String() string { return z.Zone().String() }

// Zone is the zone that was given, or UTC.
func (z *ZoneFlag) Zone() *time.Location { return cmp.Or(z.location, time.UTC) }

// Set implements pflag.Value.
func (z *ZoneFlag) Set(name string) (err error) {
	z.location, err = timerange.ParseZone(name)
	if err != nil {
		return Usagef("give a zone such as Europe/Berlin, UTC, local or +05:30")
	}
	return nil
}

// SpanFlags are --since, --until and --tz. Span is set before the command runs.
type SpanFlags struct {
	Tz   ZoneFlag
	Span timerange.Range
}

// AddTo adds the flags, and sets the command's PreRunE. The default of --since does not apply if only --until is given.
func (f *SpanFlags) AddTo(command *cobra.Command, defaultSince string) {
	since := command.Flags().String("since", defaultSince, "from this `TIME`: an age such as 15m, 2h or 7d, or \"2026-01-31 09:00\"")
	until := command.Flags().String("until", "", "up to this `TIME`")
	command.Flags().Var(&f.Tz, "tz", "the time zone of --since, --until and the times shown")
	command.PreRunE = func(command *cobra.Command, _ []string) (err error) {
		if *until != "" && !command.Flags().Changed("since") {
			*since = ""
		}
		f.Span, err = timerange.Parse(*since, *until, time.Now(), f.Tz.Zone())
		if err != nil {
			return Usagef("--%w", err)
		}
		return nil
	}
}

// Show writes a time in the zone of --tz.
func (f *SpanFlags) Show(at time.Time) string { return render.Timestamp(at, f.Tz.Zone()) }
