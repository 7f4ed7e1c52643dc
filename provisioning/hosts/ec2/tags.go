package ec2

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const (
	tagCluster = "helio:cluster"
	tagID      = "helio:id"
	tagRole    = "helio:role"
	tagOwner   = "helio:owner"
	tagExpires = "helio:expires"
	tagIndex   = "helio:index"
	// tagAdmits marks a security group's rule as ours. Its value is admitsOwn, or the id of a peer.
	tagAdmits = "helio:admits"
	// tagImage is set by provisioning/packer.
	tagImage = "helio:image"
)

func tag(key, value string) types.Tag { return types.Tag{Key: &key, Value: &value} }

func tagValue(tags []types.Tag, key string) string {
	for _, tag := range tags {
		if aws.ToString(tag.Key) == key {
			return aws.ToString(tag.Value)
		}
	}
	return ""
}

// filter is the Filters of a request for the resources that have any of these values.
func filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

// tagsFor returns the tags to give in the very call that creates a resource, so that none is ever without them.
func (s *session) tagsFor(kind types.ResourceType, name string, more ...types.Tag) types.TagSpecification {
	c := s.cluster
	return types.TagSpecification{ResourceType: kind, Tags: append([]types.Tag{
		tag("Name", name), tag(tagCluster, c.Name), tag(tagID, c.ID), tag(tagRole, string(c.Role)), tag(tagOwner, c.Owner),
	}, more...)}
}

func (s *session) expiryTag() types.Tag {
	expiry := s.spec.expiry(s.cluster.Created)
	if expiry.IsZero() {
		return tag(tagExpires, never)
	}
	return tag(tagExpires, expiry.Format(time.RFC3339))
}

func (s *session) ownFilter() []types.Filter { return filter("tag:"+tagID, s.cluster.ID) }

func (s *session) owns(tags []types.Tag) bool { return tagValue(tags, tagID) == s.cluster.ID }
