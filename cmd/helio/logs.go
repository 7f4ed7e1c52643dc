package main

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"helioscope/platform/cluster"
	"helioscope/platform/timerange"
)

func logsCommand() *cobra.Command {
	return parent("logs", "Search, import and check logs",
		searchCommand(), tailCommand(), importCommand(), parseCommand(), verifyCommand(), retireCommand(), rejectedCommand(), damagedCommand())
}

// onMeta adds --meta to a command, and runs an action on that meta node.
func onMeta(command *cobra.Command, action func(ctx context.Context, meta *cluster.Cluster, args []string) error) *cobra.Command {
	addMetaFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		return withMeta(command, func(meta *cluster.Cluster) error { return action(command.Context(), meta, args) })
	}
	return command
}

func addMetaFlag(command *cobra.Command) {
	command.Flags().String("meta", "", "the `META` node (default: the only one)")
}

func withMeta(command *cobra.Command, action func(*cluster.Cluster) error) error {
	name, _ := command.Flags().GetString("meta")
	if err := cluster.CheckName(name); name != "" && err != nil {
		return usageError{err}
	}
	home, pool, err := findHome()
	if err != nil {
		return err
	}
	defer pool.Close()
	meta, err := home.Pick(cluster.Meta, name, "--meta")
	if err != nil {
		return err
	}
	return action(meta)
}

// limitFlag is --limit.
type limitFlag int

func (l *limitFlag) Type() string   { return "N" }
func (l *limitFlag) String() string { return strconv.Itoa(int(*l)) }

func (l *limitFlag) Set(text string) error {
	limit, err := strconv.Atoi(text)
	if err != nil || limit < 1 {
		return usagef("give a whole number from 1 up")
	}
	*l = limitFlag(limit)
	return nil
}

// zoneFlag is --tz. Its zero value is UTC.
type zoneFlag struct{ location *time.Location }

func (z *zoneFlag) Type() string   { return "ZONE" }
func (z *zoneFlag) String() string { return z.zone().String() }

func (z *zoneFlag) zone() *time.Location {
	if z.location == nil {
		return time.UTC
	}
	return z.location
}

func (z *zoneFlag) Set(name string) (err error) {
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
			return usagef("give a zone such as Europe/Berlin, UTC, local or +05:30")
		}
	}
	return nil
}

// spanFlags are --since, --until and --tz. span is set before the command runs.
type spanFlags struct {
	tz   zoneFlag
	span timerange.Range
}

func (f *spanFlags) addTo(command *cobra.Command, defaultSince string) {
	since := command.Flags().String("since", defaultSince, "from this `TIME`: an age such as 15m, 2h or 7d, or \"2026-01-31 09:00\"")
	until := command.Flags().String("until", "", "up to this `TIME`")
	command.Flags().Var(&f.tz, "tz", "the time zone of --since, --until and the times shown")
	command.PreRunE = func(command *cobra.Command, _ []string) (err error) {
		if *until != "" && !command.Flags().Changed("since") {
			*since = ""
		}
		f.span, err = timerange.Parse(*since, *until, time.Now(), f.tz.zone())
		if err != nil {
			return usagef("--%w", err)
		}
		return nil
	}
}

func (f *spanFlags) show(at time.Time) string {
	return at.In(f.tz.zone()).Format("2006-01-02 15:04:05.000Z07:00")
}
