// Package listing joins the clusters of a home with what EC2 knows of them, and of other users' clusters.
package listing

import (
	"context"
	"slices"
	"strings"
	"time"

	"helioscope/platform/cluster"
	"helioscope/platform/render"
	"helioscope/provisioning/hosts/ec2"
	"helioscope/provisioning/lifecycle"
)

// Entry is one cluster in `helio list`. One that is not in this home has no services.
type Entry struct {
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

// Read lists the home's clusters. Given any regions, it goes on with all other clusters in those and in the regions of the
// home's own. It needs AWS only for these, and for the uptime of the home's clusters on EC2.
func Read(ctx context.Context, m *lifecycle.Manager, regions []string) ([]Entry, error) {
	clusters, err := m.Home.Select()
	if err != nil {
		return nil, err
	}
	withOthers := len(regions) > 0
	for _, c := range clusters {
		if c.Provider == cluster.OnEC2 {
			regions = append(regions, ec2.Recorded(c).Region)
		}
	}
	onEC2, err := ec2.List(ctx, regions)
	if err != nil && withOthers {
		return nil, err
	}
	if err != nil {
		m.Report.Say("warning: the uptime on EC2 is not known: %s", render.Printable(err.Error()))
	}
	entries := []Entry{}
	for _, c := range clusters {
		status, err := m.Status(ctx, c)
		if err != nil {
			return nil, err
		}
		listing := ec2.Recorded(c)
		at := slices.IndexFunc(onEC2, func(other ec2.ClusterListing) bool { return other.ID == c.ID })
		if at >= 0 {
			listing = onEC2[at]
			onEC2 = slices.Delete(onEC2, at, at+1)
		}
		entries = append(entries, newEntry(status, listing, true))
	}
	if !withOthers {
		return entries, nil
	}
	for _, other := range onEC2 {
		status := lifecycle.ClusterStatus{
			Name: other.Name, Role: other.Role, Provider: cluster.OnEC2, Services: []lifecycle.ServiceStatus{},
		}
		entries = append(entries, newEntry(status, other, false))
	}
	return entries, nil
}

func newEntry(status lifecycle.ClusterStatus, listing ec2.ClusterListing, inHome bool) Entry {
	entry := Entry{
		ClusterStatus: status,
		InHome:        inHome,
		ID:            listing.ID,
		Owner:         listing.Owner,
		Region:        listing.Region,
		Type:          strings.Join(listing.Types, ","),
		Machines:      listing.Machines,
		Running:       listing.Running,
		Expires:       listing.Expires,
		Overdue:       !listing.Expires.IsZero() && time.Now().After(listing.Expires),
	}
	if !listing.Started.IsZero() {
		// An uptime of 0 would be left out of the JSON.
		entry.UptimeSeconds = max(int64(time.Since(listing.Started).Seconds()), 1)
	}
	return entry
}
