package systemd

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strconv"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
)

// machineNames are what uname calls Go's architectures.
var machineNames = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}

// Survey implements service.Hosted.
func (r *Runner) Survey(ctx context.Context, host *cluster.Host) error {
	// This uses a runner that knows only this host, because other goroutines are writing to the cluster's other hosts.
	r = &Runner{Layout: Layout{cluster: &cluster.Cluster{Hosts: []cluster.Host{*host}}}, pool: r.pool}
	// sudo would hide the address that the login came in on.
	asUser := script("survey.sh")
	asUser.Root = false
	output, err := r.output(ctx, host.Name, "look at the system", asUser)
	if err != nil {
		return err
	}
	facts := readFacts(output)
	own := "Linux " + machineNames[runtime.GOARCH]
	if facts["System"] != own {
		return fmt.Errorf("%s is %.50q, and helio copies itself and its parts, which are for %s; use hosts of that kind",
			host.Name, facts["System"], own)
	}
	if err := r.do(ctx, host.Name, "use this host", script("requirements.sh", host.Disks...)); err != nil {
		return err
	}
	host.Address = cmp.Or(host.Address, facts["Address"])
	if cluster.CheckHostName(host.Address) != nil {
		return fmt.Errorf("%s did not tell an address at which other hosts reach it; give it one, as address: in the inventory", host.Name)
	}
	kibibytes, _ := strconv.ParseUint(facts["Memory"], 10, 64)
	// The total varies a little from boot to boot. Solr's heap follows it, so recording each change would restart Solr.
	const tolerance = 256 << 20
	memory := kibibytes << 10
	if max(memory, host.Memory)-min(memory, host.Memory) > tolerance {
		host.Memory = memory
	}
	return r.findPrograms(ctx, host)
}

func (r *Runner) findPrograms(ctx context.Context, host *cluster.Host) (err error) {
	host.Programs = map[string]string{}
	for _, comp := range component.FromSystem {
		var found string
		switch source := comp.Source.(type) {
		case component.Debian:
			found, err = r.findProgram(ctx, host.Name, source)
		case component.Maker:
			found, err = r.findProgram(ctx, host.Name, component.Debian{Program: source.Program})
		}
		if err != nil {
			return err
		}
		if found != "" {
			host.Programs[comp.Name] = found
		}
	}
	return nil
}
