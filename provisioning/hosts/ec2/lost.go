package ec2

import (
	"cmp"
	"context"
	"fmt"

	"helioscope/platform/cluster"
	"helioscope/platform/render"
	"helioscope/platform/service"
)

// Lost returns a stand-in for the record of a cluster that this home does not have, so that it can be destroyed.
func Lost(region, id string) (*cluster.Cluster, error) {
	spec := LaunchSpec{Region: region}
	if err := cmp.Or(checkID(id), spec.Check()); err != nil {
		return nil, err
	}
	return &cluster.Cluster{Name: id, ID: id, Provider: cluster.OnEC2, LaunchSpec: service.JSON(spec)}, nil
}

// PlanDestroyLost is PlanDestroy for a record from Lost. It refuses an id that this home has, or that nothing on EC2 has.
func (p *Provider) PlanDestroyLost(ctx context.Context, lost *cluster.Cluster) ([]string, error) {
	// List returns the records that can be read, even if another cannot.
	recorded, err := p.home.List()
	for _, c := range recorded {
		if c.ID == lost.ID {
			return nil, fmt.Errorf("that is %s, which this home has; run `helio destroy %[1]s`", c.Name)
		}
	}
	if err != nil {
		p.report.Say("warning: %s", render.Printable(err.Error()))
	}
	names, err := p.PlanDestroy(ctx, lost)
	if err == nil && names == nil {
		region := cmp.Or(Recorded(lost).Region, "your AWS region")
		return nil, fmt.Errorf("nothing in %s has the id %s; check --region and your AWS account", region, lost.ID)
	}
	return names, err
}
