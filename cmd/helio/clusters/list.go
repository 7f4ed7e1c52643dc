package clusters

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"helioscope/cmd/helio/cli"
	"helioscope/platform/cluster"
	"helioscope/provisioning/hosts/ec2"
	"helioscope/provisioning/lifecycle"
)

// listed is one entry of `helio list --json`. One that is not in this home has no services.
type listed struct {
	lifecycle.ClusterStatus
	InHome        bool      `json:"in_home"`
	ID            string    `json:"id,omitempty"`
	Owner         string    `json:"owner,omitempty"`
	Region        string    `json:"region,omitempty"`
	Type          string    `json:"type,omitempty"`
	Machines      int       `json:"machines,omitempty"`
	Running       int       `json:"machines_running,omitempty"`
	UptimeSeconds int64     `json:"uptime_seconds,omitempty"`
	Expires       time.Time `json:"expires,omitzero"`
	Overdue       bool      `json:"overdue,omitempty"`
}

func newListed(status lifecycle.ClusterStatus, seen ec2.ClusterListing, inHome bool) listed {
	entry := listed{
		ClusterStatus: status, InHome: inHome, ID: seen.ID, Owner: seen.Owner, Region: seen.Region, Type: strings.Join(seen.Types, ","),
		Machines: seen.Machines, Running: seen.Running, Expires: seen.Expires, Overdue: !seen.Expires.IsZero() && time.Now().After(seen.Expires),
	}
	if !seen.Started.IsZero() {
		entry.UptimeSeconds = max(int64(time.Since(seen.Started).Seconds()), 1)
	}
	return entry
}

func (l listed) row() []any {
	up, size, uptime, expires := "", l.Type, "", ""
	if l.InHome {
		up = fmt.Sprintf("%d/%d", l.Up(), len(l.Services))
	}
	if l.Machines > 1 {
		size = fmt.Sprintf("%dx%s", l.Machines, l.Type)
	}
	if l.Running > 0 {
		uptime = shortDuration(time.Duration(l.UptimeSeconds) * time.Second)
	} else if l.Machines > 0 {
		uptime = "stopped"
	}
	if l.Overdue {
		expires = "overdue"
	} else if !l.Expires.IsZero() {
		expires = shortDuration(time.Until(l.Expires))
	}
	return []any{l.Name, l.Role, l.Provider, up, l.ZooKeeper, l.Meta, l.Owner, size, uptime, expires}
}

func shortDuration(d time.Duration) string {
	switch hours, minutes := int(d.Hours()), int(d.Minutes())%60; {
	case hours >= 24:
		return fmt.Sprintf("%dd%dh", hours/24, hours%24)
	case hours > 0:
		return fmt.Sprintf("%dh%dm", hours, minutes)
	default:
		return fmt.Sprintf("%dm", minutes)
	}
}

// readList asks EC2 about the regions given, and about those of this home's clusters. With none, it needs no AWS.
func readList(ctx context.Context, m *lifecycle.Manager, regions []string, allUsers bool) ([]listed, error) {
	clusters, err := m.Select()
	if err != nil {
		return nil, err
	}
	for _, c := range clusters {
		if c.Provider == cluster.OnEC2 {
			regions = append(regions, ec2.Recorded(c).Region)
		}
	}
	sightings, err := onEC2(m).List(ctx, regions)
	if err != nil && allUsers {
		return nil, err
	} else if err != nil {
		cli.Note("warning: the uptime on EC2 is not known: %v", err)
	}
	entries := []listed{}
	for _, c := range clusters {
		status, err := m.Status(ctx, c)
		if err != nil {
			return nil, err
		}
		seen := ec2.Recorded(c)
		at := slices.IndexFunc(sightings, func(other ec2.ClusterListing) bool { return other.ID == c.ID })
		if at >= 0 {
			seen = sightings[at]
			sightings = slices.Delete(sightings, at, at+1)
		}
		entries = append(entries, newListed(status, seen, true))
	}
	for _, seen := range sightings {
		if allUsers {
			status := lifecycle.ClusterStatus{Name: seen.Name, Role: seen.Role, Provider: cluster.OnEC2, Services: []lifecycle.ServiceStatus{}}
			entries = append(entries, newListed(status, seen, false))
		}
	}
	return entries, nil
}

func ListCommand() *cobra.Command {
	var asJSON, allUsers bool
	var regions []string
	command := &cobra.Command{
		Use:   "list",
		Short: "List the clusters, with their owners and, on EC2, their machines' type and uptime",
		Args:  cobra.NoArgs,
		RunE: cli.Reading(func(ctx context.Context, m *lifecycle.Manager, _ []string) error {
			for _, region := range regions {
				if !allUsers {
					return cli.Usagef("--region goes with --all-users")
				}
				if err := (ec2.LaunchSpec{Region: region}).Check(); err != nil {
					return cli.Usage(err)
				}
			}
			if allUsers && len(regions) == 0 {
				regions = []string{ec2.UsualRegion}
			}
			entries, err := readList(ctx, m, regions, allUsers)
			if err != nil {
				return err
			}
			if len(entries) == 0 {
				noteEmptyHome(m)
			}
			if asJSON {
				return cli.PrintJSON(map[string]any{"clusters": entries})
			}
			return printList(entries, allUsers)
		}),
	}
	command.Flags().BoolVar(&allUsers, "all-users", false, "also the clusters on EC2 that are not in this home")
	command.Flags().StringSliceVar(&regions, "region", nil, "the AWS `REGIONS` for --all-users, beside those of this home's clusters (default: that of your AWS settings)")
	cli.AddJSONFlag(command, &asJSON)
	return command
}

func printList(entries []listed, allUsers bool) error {
	if len(entries) == 0 {
		return nil
	}
	headings := "NAME ROLE PROVIDER UP ZOOKEEPER META OWNER TYPE UPTIME EXPIRES"
	rows := make([][]any, len(entries))
	for i, entry := range entries {
		rows[i] = entry.row()
		if allUsers {
			rows[i] = append(rows[i], entry.Region, entry.ID)
		}
	}
	if allUsers {
		headings += " REGION ID"
	}
	return cli.PrintTable(headings, rows)
}
