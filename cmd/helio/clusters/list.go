package clusters

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/provisioning/hosts/ec2"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/listing"
)

// ListCommand is `helio list`.
func ListCommand() *cobra.Command {
	var asJSON, allUsers bool
	var regions []string
	command := &cobra.Command{
		Use:   "list",
		Short: "List the clusters, with their owners and, on EC2, their machines' type and uptime",
		Args:  cobra.NoArgs,
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, _ []string) error {
			if !allUsers && len(regions) > 0 {
				return cli.Usagef("--region goes with --all-users")
			}
			if allUsers && len(regions) == 0 {
				regions = []string{ec2.DefaultRegion}
			}
			for _, region := range regions {
				if err := (ec2.LaunchSpec{Region: region}).Check(); err != nil {
					return cli.Usage(err)
				}
			}
			entries, err := listing.Read(ctx, m, regions)
			if err != nil {
				return err
			}
			if len(entries) == 0 {
				noteEmptyHome(m)
			}
			return printList(entries, allUsers, asJSON)
		}),
	}
	command.Flags().BoolVar(&allUsers, "all-users", false, "also the clusters on EC2 that are not in this home")
	command.Flags().StringSliceVar(&regions, "region", nil,
		"the AWS `REGIONS` for --all-users, beside those of this home's clusters (default: that of your AWS settings)")
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func printList(entries []listing.Entry, allUsers, asJSON bool) error {
	if len(entries) == 0 && !asJSON {
		return nil
	}
	headings := "NAME ROLE PROVIDER UP ZOOKEEPER META OWNER TYPE UPTIME EXPIRES"
	if allUsers {
		headings += " REGION ID"
	}
	var rows [][]any
	for _, entry := range entries {
		row := listRow(entry)
		if allUsers {
			row = append(row, entry.Region, entry.ID)
		}
		rows = append(rows, row)
	}
	return printItems(asJSON, "clusters", entries, headings, rows)
}

func listRow(e listing.Entry) []any {
	var up, uptime, expires string
	if e.InHome {
		up = fmt.Sprintf("%d/%d", e.Up(), len(e.Services))
	}
	machines := e.Type
	if e.Machines > 1 {
		machines = fmt.Sprintf("%dx%s", e.Machines, e.Type)
	}
	if e.Running > 0 {
		uptime = shortDuration(time.Duration(e.UptimeSeconds) * time.Second)
	} else if e.Machines > 0 {
		uptime = "stopped"
	}
	if e.Overdue {
		expires = "overdue"
	} else if !e.Expires.IsZero() {
		expires = shortDuration(time.Until(e.Expires))
	}
	return []any{e.Name, e.Role, e.Provider, up, e.ZooKeeper, e.Meta, e.Owner, machines, uptime, expires}
}

// shortDuration writes a duration in its two largest units, down to minutes.
func shortDuration(d time.Duration) string {
	hours, minutes := int(d.Hours()), int(d.Minutes())%60
	switch {
	case hours >= 24:
		return fmt.Sprintf("%dd%dh", hours/24, hours%24)
	case hours > 0:
		return fmt.Sprintf("%dh%dm", hours, minutes)
	}
	return fmt.Sprintf("%dm", minutes)
}
