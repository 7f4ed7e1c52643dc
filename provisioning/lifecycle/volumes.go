package lifecycle

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

//go:embed measure.sh
var measureScript string

// bulkyServices are those of a meta node whose data grows.
var bulkyServices = []string{"rabbitmq", "store", "logstash", "prometheus"}

// measureVolumes records the file systems under the data of a meta node's members, from which its size limits come.
func measureVolumes(ctx context.Context, c *cluster.Cluster, runner service.Runner) error {
	var members []cluster.Member
	var folders []string
	for _, member := range c.Members {
		if slices.Contains(bulkyServices, member.Service) {
			members = append(members, member)
			folders = append(folders, runner.Site(member).Path("data"))
		}
	}
	shell, ok := runner.(service.Shell)
	if !ok || members == nil {
		return nil
	}
	var output strings.Builder
	if err := shell.RunScript(ctx, members[0], &output, measureScript, folders...); err != nil {
		return fmt.Errorf("measure the disk of %s: %w", c.Name, err)
	}
	measured, err := parseVolumes(output.String(), members)
	if err != nil {
		return fmt.Errorf("measure the disk of %s: %w", c.Name, err)
	}
	if !slices.EqualFunc(c.Volumes, measured, similarVolumes) {
		c.Volumes = measured
	}
	return nil
}

// describeInstalled describes a cluster again if installing its parts has taken much of the room for its data.
func (m *Manager) describeInstalled(
	ctx context.Context, c *cluster.Cluster, runner service.Runner, services []service.Service,
) ([]service.Service, error) {
	before := c.Volumes
	if err := measureVolumes(ctx, c, runner); err != nil {
		return nil, err
	}
	if slices.EqualFunc(before, c.Volumes, similarVolumes) {
		return services, nil
	}
	if err := m.save(ctx, c, runner); err != nil {
		return nil, err
	}
	return m.describe(c, runner)
}

// HasMoreRoom tells whether a start would find much more room on a cluster's disks than its limits were made for.
func (m *Manager) HasMoreRoom(ctx context.Context, c *cluster.Cluster) (bool, error) {
	runner, err := m.runner(c)
	if err != nil {
		return false, err
	}
	now := *c
	if err := measureVolumes(ctx, &now, runner); err != nil {
		return false, err
	}
	for i := range min(len(c.Volumes), len(now.Volumes)) {
		recorded := c.Volumes[i].Room()
		if now.Volumes[i].Room() > recorded+recorded/4 {
			return true, nil
		}
	}
	return false, nil
}

func parseVolumes(output string, members []cluster.Member) ([]cluster.Volume, error) {
	var volumes []cluster.Volume
	var devices []string
	lines := strings.NewReader(output)
	for _, member := range members {
		var device string
		var sizeKiB, freeKiB, usedKiB uint64
		if _, err := fmt.Fscanln(lines, &device, &sizeKiB, &freeKiB, &usedKiB); err != nil {
			return nil, fmt.Errorf("stat and du printed %.200q: %w", output, err)
		}
		if !slices.Contains(devices, device) {
			devices = append(devices, device)
			volumes = append(volumes, cluster.Volume{Size: sizeKiB << 10, Available: freeKiB << 10, Used: map[string]uint64{}})
		}
		volumes[slices.Index(devices, device)].Used[member.Name] = usedKiB << 10
	}
	return volumes, nil
}

// similarVolumes ignores changes of less than a tenth of the room, as a new limit restarts the services that have it.
func similarVolumes(a, b cluster.Volume) bool {
	near := func(x, y uint64) bool { return max(x, y)-min(x, y) <= a.Room()/10 }
	return near(a.Size, b.Size) && near(a.Room(), b.Room()) && maps.EqualFunc(a.Used, b.Used, near)
}
