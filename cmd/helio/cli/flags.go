package cli

import (
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"helioscope/platform/timerange"
)

// LimitFlag is --limit.
type LimitFlag int

func (l *LimitFlag) Type() string   { return "N" }
func (l *LimitFlag) String() string { return strconv.Itoa(int(*l)) }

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

func (z *ZoneFlag) Type() string   { return "ZONE" }
func (z *ZoneFlag) String() string { return z.Zone().String() }

func (z *ZoneFlag) Zone() *time.Location {
	if z.location == nil {
		return time.UTC
	}
	return z.location
}

func (z *ZoneFlag) Set(name string) (err error) {
	if offset, err := time.Parse("-07:00", name); err == nil {
		_, seconds := offset.Zone()
		z.location = time.FixedZone(name, seconds)
		return nil
	}
	switch strings.ToLower(name) {
	case "local":
		z.location = time.Local
	case "utc":
		z.location = time.UTC
	default:
		z.location, err = time.LoadLocation(name)
		if err != nil {
			return Usagef("give a zone such as Europe/Berlin, UTC, local or +05:30")
		}
	}
	return nil
}

// SpanFlags are --since, --until and --tz. span is set before the command runs.
type SpanFlags struct {
	Tz   ZoneFlag
	Span timerange.Range
}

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

func (f *SpanFlags) Show(at time.Time) string {
	return at.In(f.Tz.Zone()).Format("2006-01-02 15:04:05.000Z07:00")
}
