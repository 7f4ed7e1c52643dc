package ec2

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"helioscope/platform/cluster"
)

func (r *rig) resourceCounts() []int {
	return []int{len(r.all("i")), len(r.all("sg")), len(r.all("sgr")), len(r.all("key"))}
}

func TestDestroyTakesOnlyWhatHasTheID(t *testing.T) {
	r := newRig(t)
	zk := r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	namesake := draft("shop", cluster.Solr, 1, LaunchSpec{})
	namesake.ID = "id-of-shop-2"
	check(t, r.tryNew(namesake, LaunchSpec{}))
	r.add("i", "state", "running", "tag:Name", "shop-1")
	before := r.resourceCounts()

	shop := r.made("shop", cluster.Solr, 5, LaunchSpec{})
	check(t, r.Admit(t.Context(), zk, []*cluster.Cluster{shop}))
	check(t, r.Admit(t.Context(), shop, []*cluster.Cluster{zk}))
	r.byID(shop.Hosts[0].Instance).facts["state"] = "stopped"
	r.calls, r.logins = nil, nil
	what, err := r.PlanDestroy(t.Context(), shop)
	check(t, err)
	equal(t, "five instances, a group and a key", len(what), 7)
	equal(t, "changes", r.changes(), nil)

	lost, err := Lost("", shop.ID)
	check(t, err)
	for _, c := range []*cluster.Cluster{lost, shop} {
		check(t, r.destroy(c))
		equal(t, "what is left", r.resourceCounts(), before)
	}
	equal(t, "instances of shop, and logins", []int{len(r.all("i", "tag:"+tagID, shop.ID)), len(r.logins)}, []int{0, 0})
}

func TestDestroyRefusesAWildcardAndAnotherAccount(t *testing.T) {
	r := newRig(t)
	c := r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	r.calls, r.account = nil, "444455556666"
	mentions(t, r.destroy(c), "is in the AWS account 111122223333")
	for _, c.ID = range []string{"", "id-of-*", "id-of-z?"} {
		mentions(t, r.destroy(c), "not a cluster's id")
	}
	equal(t, "changes", r.changes(), nil)
}

func TestDestroyFindsAMachineThatTheTagsDoNotShowYet(t *testing.T) {
	r := newRig(t)
	c := r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	r.byID(c.Hosts[0].Instance).knownFrom, c.Hosts = r.clock+30, nil
	check(t, r.destroy(c))
	equal(t, "what is left", r.resourceCounts(), []int{0, 0, 0, 0})
}

func TestDestroyCanBeRepeatedAfterAnyFailure(t *testing.T) {
	for failing, done := 1, false; !done; failing++ {
		r := newRig(t)
		c := r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{})
		r.calls, r.lose = nil, func(url.Values) string { return map[int]string{failing: "Blocked"}[len(r.calls)] }
		done = r.destroy(c) == nil
		if !done {
			check(t, r.destroy(c))
		}
		equal(t, fmt.Sprint("what is left after a failure of call ", failing), r.resourceCounts(), []int{0, 0, 0, 0})
	}
}

func TestDestroyNamesThoseWhoUseItsGroup(t *testing.T) {
	r := newRig(t)
	c := r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	guest, neighbour := r.add("i", "state", "running", "instance.group-id", r.groupOf(c)), r.add("sg")
	r.add("sgr", "group-id", neighbour.id, "peer", r.groupOf(c))
	mentions(t, r.destroy(c), guest.id, neighbour.id)
	equal(t, "instances", r.all("i"), []*resource{guest})
	equal(t, "the neighbour's rules", len(r.all("sgr", "group-id", neighbour.id)), 1)
}

func TestALostClusterMustBeOnEC2AndNotInThisHome(t *testing.T) {
	r := newRig(t)
	c := r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	planDestroy := func(id string) ([]string, error) {
		lost, err := Lost("eu-west-1", id)
		check(t, err)
		return r.PlanDestroyLost(t.Context(), lost)
	}
	what, err := planDestroy(c.ID)
	check(t, err)
	equal(t, "an instance, a group and a key", len(what), 3)
	_, err = planDestroy("id-of-nothing")
	mentions(t, err, "nothing in eu-west-1 has the id id-of-nothing")
	check(t, r.home.Save(c))
	_, err = planDestroy(c.ID)
	mentions(t, err, "that is zk, which this home has")
}

func TestList(t *testing.T) {
	r := newRig(t)
	zk := r.made("zk", cluster.ZooKeeper, 5, LaunchSpec{Lifetime: "1h"})
	r.byID(zk.Hosts[0].Instance).facts["state"], r.byID(zk.Hosts[4].Instance).facts["state"] = "stopped", "terminated"
	r.add("i", "state", "running", "tag:Name", "not ours")
	seen, err := List(t.Context(), []string{"eu-west-1", "", "eu-west-1"})
	check(t, err)
	equal(t, "listings", seen, []ClusterListing{{
		Region: "eu-west-1", ID: zk.ID, Name: "zk", Owner: "ops", Role: cluster.ZooKeeper, Types: []string{"t3.medium"},
		Machines: 4, Running: 3, Started: created.Add(time.Minute), Expires: created.Add(time.Hour),
	}})
}
