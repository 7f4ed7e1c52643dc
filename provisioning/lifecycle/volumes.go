package lifecycle

import (
	"cmp"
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

// growingServices are those of a meta node whose data grows.
var growingServices = []string{"rabbitmq", "store", "logstash", "prometheus"}

// MeasureVolumes sets c.Volumes to the file systems under the data of a meta node's members, from which its size limits come.
func MeasureVolumes(ctx context.Context, c *cluster.Cluster, runner service.Runner) error {
	var members []cluster.Member
	var folders []string
	for _, member := range c.Members {
		if slices.Contains(growingServices, member.Service) {
			members = append(members, member)
			folders = append(folders, runner.Site(member).Path("data"))
		}
	}
	shell, ok := runner.(service.Shell)
	if !ok || members == nil {
		return nil
	}
	var output strings.Builder
	runErr := shell.RunScript(ctx, members[0], &output, measureScript, folders...)
	measured, parseErr := parseVolumes(output.String(), members)
	if err := cmp.Or(runErr, parseErr); err != nil {
		return fmt.Errorf("measure the disk of %s: %w", c.Name, err)
	}
	if !slices.EqualFunc(c.Volumes, measured, similarVolumes) {
		c.Volumes = measured
	}
	return nil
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
