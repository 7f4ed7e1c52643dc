package ec2

import (
	"testing"

	"helioscope/platform/cluster"
)

func TestRulesFollowTheSpecAndLeaveTheSitesOwn(t *testing.T) {
	r := newRig(t)
	meta := r.made("meta", cluster.Meta, 1, LaunchSpec{})
	members := "-1 -1:-1 " + r.groupOf(meta)
	equal(t, "rules", r.openings(meta), []string{members, "tcp 22:22 " + office, "tcp 8443:8446 " + office})

	r.add("sgr", "group-id", r.groupOf(meta), "protocol", "tcp", "first", "5671", "last", "5671", "range", "10.9.0.0/16")
	check(t, r.tryNew(meta, LaunchSpec{OperatorRanges: []string{"198.51.100.7", "198.51.100.7/32"}}))
	check(t, r.Admit(t.Context(), meta, nil))
	equal(t, "rules", r.openings(meta), []string{
		members, "tcp 22:22 198.51.100.7/32", "tcp 5671:5671 10.9.0.0/16", "tcp 8443:8446 198.51.100.7/32",
	})
}

func TestAdmitOpensToExactlyThePeers(t *testing.T) {
	r := newRig(t)
	zk, shop := r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{}), r.made("shop", cluster.Solr, 1, LaunchSpec{})
	elsewhere := r.add("subnet", "availability-zone", "eu-west-1b", "vpc-id", "vpc-other").id
	far := r.made("far", cluster.Solr, 1, LaunchSpec{Subnets: []string{elsewhere}})
	rackHosts := []cluster.Host{{Address: "10.1.1.1"}, {Name: "named", Address: "solr.example"}}
	rack := &cluster.Cluster{Name: "rack", ID: "id-of-rack", Provider: cluster.OverSSH, Hosts: rackHosts}
	own := []string{"-1 -1:-1 " + r.groupOf(zk), "tcp 22:22 " + office}

	check(t, r.Admit(t.Context(), zk, []*cluster.Cluster{shop, far, rack}))
	check(t, r.tryNew(zk, LaunchSpec{}))
	equal(t, "rules", r.openings(zk), []string{
		own[0], "tcp 1024:65535 10.1.1.1/32", "tcp 1024:65535 " + far.Hosts[0].Address + "/32", "tcp 1024:65535 " + r.groupOf(shop), own[1],
	})
	mentions(t, &r.said, "named of rack has no IPv4 address")

	check(t, r.Admit(t.Context(), zk, nil))
	equal(t, "rules with no peer", r.openings(zk), own)
}
