package ec2

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// listTimeout keeps a listing short when AWS cannot be reached.
const listTimeout = 30 * time.Second

// UsualRegion stands for the region of the user's AWS settings.
const UsualRegion = ""

// ClusterListing is a cluster as its machines and their tags show it.
type ClusterListing struct {
	Region, ID, Name, Owner string
	Role                    cluster.Role
	Types                   []string
	Machines, Running       int
	// Started is when the machine that has run longest was started. Expires is zero for never.
	Started, Expires time.Time
}

// Recorded is what a cluster's record says of it, without asking AWS.
func Recorded(c *cluster.Cluster) ClusterListing {
	seen := ClusterListing{ID: c.ID, Name: c.Name, Owner: c.Owner, Role: c.Role}
	order, err := readOrder(c)
	if err == nil && c.Provider == cluster.OnEC2 {
		seen.Region, seen.Types, seen.Expires = order.Region, []string{order.InstanceType}, order.expiry(c.Created)
	}
	return seen
}

// Lost stands in for the record of a cluster that this home does not have, so that it can be destroyed.
func Lost(region, id string) (*cluster.Cluster, error) {
	order := LaunchSpec{Region: region}
	text, err := json.Marshal(order)
	return &cluster.Cluster{Name: id, ID: id, Provider: cluster.OnEC2, LaunchSpec: text}, cmp.Or(err, checkID(id), order.Check())
}

// List shows every user's clusters in these regions. It returns what it has found even when a region fails.
func (p *Provider) List(ctx context.Context, regions []string) (all []ClusterListing, failures error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	regions = slices.Compact(slices.Sorted(slices.Values(regions)))
	listed := map[string]bool{}
	for _, region := range regions {
		settings, err := p.configure(ctx, region)
		if listed[settings.Region] || errors.Is(err, errNoRegion) && len(regions) > 1 {
			continue
		}
		var instances []types.Instance
		listed[settings.Region] = true
		if err == nil {
			instances, err = describeInstances(ctx, ec2.NewFromConfig(settings), filter("tag-key", tagID))
		}
		all, failures = append(all, sightings(settings.Region, instances)...), errors.Join(failures, err)
	}
	slices.SortFunc(all, func(a, b ClusterListing) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return all, failures
}

func sightings(region string, instances []types.Instance) (all []ClusterListing) {
	places := map[string]int{}
	for _, instance := range slices.DeleteFunc(instances, hasEnded) {
		id := tagValue(instance.Tags, tagID)
		_, met := places[id]
		if !met {
			expires, _ := time.Parse(time.RFC3339, tagValue(instance.Tags, tagExpires))
			places[id], all = len(all), append(all, ClusterListing{
				Region: region, ID: id, Name: tagValue(instance.Tags, tagCluster), Owner: tagValue(instance.Tags, tagOwner),
				Role: cluster.Role(tagValue(instance.Tags, tagRole)), Expires: expires,
			})
		}
		seen := &all[places[id]]
		seen.Machines++
		if !slices.Contains(seen.Types, string(instance.InstanceType)) {
			seen.Types = append(seen.Types, string(instance.InstanceType))
		}
		started := aws.ToTime(instance.LaunchTime)
		if stateOf(instance) == types.InstanceStateNameRunning {
			seen.Running++
			if seen.Started.IsZero() || started.Before(seen.Started) {
				seen.Started = started
			}
		}
	}
	return all
}
