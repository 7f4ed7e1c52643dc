package ec2

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// listTimeout keeps a listing short when AWS cannot be reached.
const listTimeout = 30 * time.Second

// DefaultRegion stands for the region of the user's AWS settings.
const DefaultRegion = ""

// ClusterListing is a cluster as its machines and their tags show it.
type ClusterListing struct {
	Region, ID, Name, Owner string
	Role                    cluster.Role
	Types                   []string
	Machines, Running       int
	// Started is when the machine that has run longest was started. Expires is zero for never.
	Started, Expires time.Time
}

// Recorded returns as much of a cluster's listing as its record has, without asking AWS.
func Recorded(c *cluster.Cluster) ClusterListing {
	listing := ClusterListing{ID: c.ID, Name: c.Name, Owner: c.Owner, Role: c.Role}
	spec, err := readSpec(c)
	if err == nil && c.Provider == cluster.OnEC2 {
		listing.Region = spec.Region
		listing.Types = []string{spec.InstanceType}
		listing.Expires = spec.expiry(c.Created)
	}
	return listing
}

// List returns every user's clusters in these regions. When a region fails, it still returns those of the others.
func List(ctx context.Context, regions []string) (all []ClusterListing, failures error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	regions = slices.Compact(slices.Sorted(slices.Values(regions)))
	asked := map[string]bool{}
	for _, region := range regions {
		settings, err := loadSettings(ctx, region)
		// DefaultRegion may be one of the others, and need not exist if there are others.
		if asked[settings.Region] || errors.Is(err, errNoRegion) && len(regions) > 1 {
			continue
		}
		asked[settings.Region] = true
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		instances, err := describeInstances(ctx, ec2.NewFromConfig(settings), filter("tag-key", tagID))
		failures = errors.Join(failures, err)
		all = append(all, groupByCluster(settings.Region, instances)...)
	}
	slices.SortFunc(all, func(a, b ClusterListing) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return all, failures
}

func groupByCluster(region string, instances []types.Instance) []ClusterListing {
	byID := map[string]ClusterListing{}
	for _, instance := range slices.DeleteFunc(instances, hasEnded) {
		tags := instance.Tags
		id := tagValue(tags, tagID)
		listing, known := byID[id]
		if !known {
			listing = ClusterListing{
				Region: region,
				ID:     id,
				Name:   tagValue(tags, tagCluster),
				Owner:  tagValue(tags, tagOwner),
				Role:   cluster.Role(tagValue(tags, tagRole)),
			}
			// The value "never" does not parse, and so leaves the zero time.
			listing.Expires, _ = time.Parse(time.RFC3339, tagValue(tags, tagExpires))
		}
		listing.Machines++
		if !slices.Contains(listing.Types, string(instance.InstanceType)) {
			listing.Types = append(listing.Types, string(instance.InstanceType))
		}
		if stateOf(instance) == types.InstanceStateNameRunning {
			listing.Running++
			started := aws.ToTime(instance.LaunchTime)
			if listing.Started.IsZero() || started.Before(listing.Started) {
				listing.Started = started
			}
		}
		byID[id] = listing
	}
	return slices.Collect(maps.Values(byID))
}
