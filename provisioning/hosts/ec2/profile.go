package ec2

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/platform/cluster"
)

// profileOf is the name of an instance's IAM instance profile, or "" if it has none.
func profileOf(instance types.Instance) string {
	if instance.IamInstanceProfile == nil {
		return ""
	}
	_, name := path.Split(aws.ToString(instance.IamInstanceProfile.Arn))
	return name
}

// lacksProfile is false if the spec names no profile, so that one that was attached by hand stays.
func (s *session) lacksProfile(instance types.Instance) bool {
	return s.spec.InstanceProfile != "" && !strings.EqualFold(profileOf(instance), s.spec.InstanceProfile)
}

func (s *session) describeAttach(index int, instance types.Instance) string {
	step := fmt.Sprintf("give %s the instance profile %s", s.hostName(index), s.spec.InstanceProfile)
	former := profileOf(instance)
	if former != "" {
		step += ", in place of " + former
	}
	return step
}

// attachProfiles gives the spec's instance profile to the machines that existed before this command. The others got it at launch.
func (p *plan) attachProfiles(ctx context.Context) error {
	for i, instance := range p.machines {
		existed := slices.Contains(idsOf(p.instances), idOf(instance))
		if !existed || !p.lacksProfile(instance) {
			continue
		}
		step := p.describeAttach(i+1, instance)
		p.say("%s", step)
		if err := p.attachProfile(ctx, idOf(instance)); err != nil {
			return couldNot(step, err)
		}
	}
	return nil
}

// attachProfile gives the spec's instance profile to a running machine, in place of any other.
func (s *session) attachProfile(ctx context.Context, id string) error {
	profile := &types.IamInstanceProfileSpecification{Name: &s.spec.InstanceProfile}
	found, err := s.api.DescribeIamInstanceProfileAssociations(ctx, &ec2.DescribeIamInstanceProfileAssociationsInput{
		Filters: filter("instance-id", id),
	})
	if err != nil {
		return err
	}
	for _, association := range found.IamInstanceProfileAssociations {
		if aws.ToString(association.InstanceId) == id && association.State == types.IamInstanceProfileAssociationStateAssociated {
			_, err := s.api.ReplaceIamInstanceProfileAssociation(ctx, &ec2.ReplaceIamInstanceProfileAssociationInput{
				AssociationId: association.AssociationId, IamInstanceProfile: profile,
			})
			return err
		}
	}
	_, err = s.api.AssociateIamInstanceProfile(ctx, &ec2.AssociateIamInstanceProfileInput{InstanceId: &id, IamInstanceProfile: profile})
	return err
}

// HostsWithoutRole names the hosts that have no instance profile.
func (p *Provider) HostsWithoutRole(ctx context.Context, c *cluster.Cluster) ([]string, error) {
	_, found, err := p.openAndFind(ctx, c)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, instance := range found.instances {
		if profileOf(instance) == "" {
			names = append(names, cmp.Or(tagValue(instance.Tags, "Name"), idOf(instance)))
		}
	}
	slices.Sort(names)
	return names, nil
}
