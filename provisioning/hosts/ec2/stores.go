package ec2

import (
	"context"
	_ "embed"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

var (
	//go:embed scripts/mount-stores.sh
	mountStoresScript string
	//go:embed scripts/install-stores.sh
	installStoresScript string
	//go:embed scripts/helio-stores@.service
	storesUnit string
)

// storeCount counts only NVMe instance stores. On the host, the older kind cannot be told from an EBS volume.
func storeCount(instanceType types.InstanceTypeInfo) (count int) {
	storage := instanceType.InstanceStorageInfo
	if storage == nil || storage.NvmeSupport == types.EphemeralNvmeSupportUnsupported {
		return 0
	}
	for _, disks := range storage.Disks {
		count += int(aws.ToInt32(disks.Count))
	}
	return count
}

// countStores says how many instance stores to mount on each type of machine.
// Only Solr gets any: its replicas can be copied again after a stop, and an ensemble's or a meta node's data cannot.
func (p *plan) countStores(ctx context.Context) (map[types.InstanceType]int, error) {
	counts := map[types.InstanceType]int{}
	for _, instance := range p.machines {
		_, counted := counts[instance.InstanceType]
		if counted || p.cluster.Role != cluster.Solr {
			continue
		}
		info, err := p.describeType(ctx, instance.InstanceType)
		if err != nil {
			return nil, err
		}
		counts[instance.InstanceType] = storeCount(info)
	}
	return counts, nil
}

// mountStores mounts a host's instance stores now and at every boot, and adds their folders to host.Disks.
func (s *session) mountStores(ctx context.Context, host *cluster.Host, count int) error {
	args := []string{strconv.Itoa(count), mountStoresScript, storesUnit}
	report, err := s.run(ctx, *host, remote.Command{Script: installStoresScript, Args: args, Root: true})
	if err != nil {
		return couldNot("mount the instance stores of "+host.Name, err)
	}
	for line := range strings.Lines(report) {
		outcome, detail, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case outcome == "mounted" && cluster.CheckHostFolder(detail) == nil:
			host.Disks = append(host.Disks, detail)
		case outcome == "skipped":
			s.say("warning: %s leaves an instance store alone: %.200q", host.Name, detail)
		}
	}
	stores, nodes := len(host.Disks), s.cluster.NodesPerHost
	if stores > 0 && stores < nodes {
		s.say("warning: %s has %d Solr nodes, so they share its instance stores (%d)", host.Name, nodes, stores)
	}
	return nil
}
