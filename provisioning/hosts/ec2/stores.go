package ec2

import (
	"context"
	_ "embed"
	"fmt"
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

// storeCount counts only NVMe stores. The older kind cannot be told from an EBS volume on the host.
func storeCount(size types.InstanceTypeInfo) (count int) {
	stores := size.InstanceStorageInfo
	if stores != nil && stores.NvmeSupport != types.EphemeralNvmeSupportUnsupported {
		for _, kind := range stores.Disks {
			count += int(aws.ToInt32(kind.Count))
		}
	}
	return count
}

// countStores says how many instance stores to mount on each type of machine.
// Only Solr gets any: its replicas can be copied again after a stop, and an ensemble's or a meta node's data cannot.
func (s *session) countStores(ctx context.Context, machines []types.Instance) (map[types.InstanceType]int, error) {
	counts := map[types.InstanceType]int{}
	for _, instance := range machines {
		_, counted := counts[instance.InstanceType]
		if counted || s.cluster.Role != cluster.Solr {
			continue
		}
		size, err := s.describeType(ctx, string(instance.InstanceType))
		if err != nil {
			return nil, err
		}
		counts[instance.InstanceType] = storeCount(size)
	}
	return counts, nil
}

// mountStores mounts a host's instance stores now and at every boot, and notes their folders in it.
func (s *session) mountStores(ctx context.Context, host *cluster.Host, count int) error {
	report, err := s.run(ctx, *host, remote.Command{Script: installStoresScript, Args: []string{strconv.Itoa(count), mountStoresScript, storesUnit}, Root: true})
	if err != nil {
		return fmt.Errorf("could not mount the instance stores of %s: %w", host.Name, err)
	}
	for line := range strings.Lines(report) {
		switch outcome, detail, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case outcome == "mounted" && cluster.CheckHostFolder(detail) == nil:
			host.Disks = append(host.Disks, detail)
		case outcome == "skipped":
			s.say("warning: %s leaves an instance store alone: %.200q", host.Name, detail)
		}
	}
	if len(host.Disks) > 0 && len(host.Disks) < s.cluster.NodesPerHost {
		s.say("warning: %s has %d Solr nodes, so they share its instance stores (%d)", host.Name, s.cluster.NodesPerHost, len(host.Disks))
	}
	return nil
}
