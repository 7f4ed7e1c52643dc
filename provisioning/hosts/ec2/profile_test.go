package ec2

import (
	"testing"

	"helioscope/platform/cluster"
)

// Attaching a profile to a machine that runs is tested against moto, in e2e/hosts.
func TestMachinesAreLaunchedWithTheirInstanceProfile(t *testing.T) {
	r := newRig(t)
	c := r.made("shop", cluster.Solr, 2, LaunchSpec{InstanceProfile: "solr-backups"})
	for _, host := range c.Hosts {
		equal(t, "the profile of "+host.Name, r.byID(host.Instance).request.Get("IamInstanceProfile.Name"), "solr-backups")
	}
	mentions(t, r.said.String(), "with the instance profile solr-backups")
	mentions(t, LaunchSpec{InstanceProfile: "arn:aws:iam::111122223333:role/solr"}.Check(), "--instance-profile takes a value such as")
}

func TestHostsWithoutARoleAreNamed(t *testing.T) {
	r := newRig(t)
	names, err := r.HostsWithoutRole(t.Context(), r.made("shop", cluster.Solr, 3, LaunchSpec{}))
	check(t, err)
	equal(t, "the hosts", names, []string{"shop-1", "shop-2", "shop-3"})
}
