package ec2

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"slices"
	"testing"

	"golang.org/x/crypto/ssh"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
)

func TestALaunchIsSafeAndTagged(t *testing.T) {
	r := newRig(t)
	c := r.made("zk", cluster.ZooKeeper, 3, LaunchSpec{Lifetime: "2d", PlacementGroup: "spread"})
	machine := r.byID(c.Hosts[1].Instance)
	for name, want := range map[string]string{
		"ImageId": r.all("ami", "date", "2026-06")[0].id, "InstanceType": "t3.medium",
		"Placement.GroupName": "spread", "MetadataOptions.HttpTokens": "required",
		"BlockDeviceMapping.1.Ebs.Encrypted": "true", "BlockDeviceMapping.1.Ebs.VolumeType": "gp3",
		"BlockDeviceMapping.1.Ebs.VolumeSize":          "30",
		"BlockDeviceMapping.1.Ebs.DeleteOnTermination": "true", "TagSpecification.2.ResourceType": "volume",
	} {
		equal(t, name, machine.request.Get(name), want)
	}
	for key, want := range map[string]string{
		tagCluster: "zk", tagID: c.ID, tagRole: "zookeeper", tagOwner: "ops", tagExpires: "2026-05-03T10:00:00Z", tagIndex: "2",
	} {
		equal(t, key, machine.facts["tag:"+key], want)
	}
	host := c.Hosts[1]
	equal(t, "host", []string{host.Name, host.Address, host.Login.Destination, host.Login.User},
		[]string{"zk-2", machine.facts["private"], machine.facts["public"], "admin"})

	info, err := os.Stat(host.Login.IdentityFile)
	check(t, err)
	equal(t, "the key's mode", info.Mode(), 0o600)
	text, _ := os.ReadFile(host.Login.IdentityFile)
	key, err := ssh.ParsePrivateKey(text)
	check(t, err)
	public := base64.StdEncoding.EncodeToString(ssh.MarshalAuthorizedKey(key.PublicKey()))
	equal(t, "the registered key", r.all("key")[0].request.Get("PublicKeyMaterial"), public)

	before := c.Hosts
	r.calls = nil
	check(t, r.tryNew(c, LaunchSpec{}))
	equal(t, "changes of a second run", r.changes(), nil)
	equal(t, "hosts of a second run", c.Hosts, before)
}

func TestZones(t *testing.T) {
	// The stub's zone a lacks every instance type.
	for _, test := range []struct {
		role cluster.Role
		spec LaunchSpec
		want string
	}{
		{cluster.ZooKeeper, LaunchSpec{}, "bcdbc"},
		{cluster.ZooKeeper, LaunchSpec{PlacementGroup: "cluster"}, "bbbbb"},
		{cluster.ZooKeeper, LaunchSpec{Zones: []string{"eu-west-1d"}}, "ddddd"},
		{cluster.Solr, LaunchSpec{}, "bbbbb"},
		{cluster.Solr, LaunchSpec{Subnets: []string{"subnet-00000000", "subnet-00000001"}}, "cdcdc"},
		{cluster.Meta, LaunchSpec{}, "b"},
	} {
		r := newRig(t)
		equal(t, fmt.Sprintf("%s %+v", test.role, test.spec), r.zonesOf(r.made("c", test.role, 5, test.spec)), test.want)
	}
}

func TestAPlanChangesNothing(t *testing.T) {
	r := newRig(t)
	c := draft("shop", cluster.Solr, 5, LaunchSpec{InstanceType: "i4i.8xlarge"})
	c.NodesPerHost = 2
	check(t, r.amend(c, LaunchSpec{}))
	hosts, steps, err := r.Plan(t.Context(), c)
	check(t, err)
	equal(t, "hosts", len(hosts), 3)
	mentions(t, steps, "create the key pair", "on SSH to "+office, "launch shop-3: i4i.8xlarge", "100 GiB", "a stop of the machine erases")
	equal(t, "changes", r.changes(), nil)
	files, _ := os.ReadDir(r.home.Dir)
	equal(t, "files", len(files), 0)
}

// Each call in turn fails, before or after it has had its effect, in an EC2 that is slow to show what it has made.
func TestARerunAfterAnyFailureReusesTheMachines(t *testing.T) {
	// Another lifetime makes the repeated launch differ from the first.
	for _, test := range []struct {
		lost  bool
		rerun LaunchSpec
	}{{false, LaunchSpec{}}, {true, LaunchSpec{}}, {true, LaunchSpec{Lifetime: "1h"}}} {
		for failing, calls := 1, 1; failing <= calls; failing++ {
			r, failures := newRig(t), 0
			r.lag, r.unindexed = 5, true
			fail := func(url.Values) string {
				if len(r.calls) != failing {
					return ""
				}
				failures++
				return "Blocked"
			}
			r.refuse = fail
			if test.lost {
				r.refuse, r.lose = nil, fail
			}
			c := draft("zk", cluster.ZooKeeper, 2, LaunchSpec{})
			if err := r.tryNew(c, LaunchSpec{}); err != nil {
				check(t, r.tryNew(c, test.rerun))
			} else if failures > 0 {
				t.Errorf("the failure of %s went unnoticed", r.calls[failing-1].Get("Action"))
			}
			calls = len(r.calls)
			equal(t, fmt.Sprint("running instances, all instances, groups, rules and keys after a failure of call ", failing),
				append([]int{len(r.all("i", "state", "running"))}, r.resourceCounts()...), []int{2, 2, 1, 2, 1})
		}
	}
}

func TestThrottling(t *testing.T) {
	r := newRig(t)
	attempts := map[string]int{}
	r.refuse = func(call url.Values) string {
		attempts[call.Encode()]++
		if call.Get("Action") == "GetCallerIdentity" || attempts[call.Encode()]%6 == 0 {
			return ""
		}
		return "RequestLimitExceeded"
	}
	c := r.made("zk", cluster.ZooKeeper, 3, LaunchSpec{})
	equal(t, "instances", len(r.all("i")), 3)

	r.refuse = func(call url.Values) string {
		return map[string]string{"DescribeInstances": "RequestLimitExceeded"}[call.Get("Action")]
	}
	mentions(t, r.tryNew(c, LaunchSpec{}), "could not list instances", "too many calls")
}

func TestAStoppedMachineIsStartedAndKeepsItsHostKey(t *testing.T) {
	r := newRig(t)
	c := r.made("zk", cluster.ZooKeeper, 3, LaunchSpec{})
	stopped := c.Hosts[1]
	r.byID(stopped.Instance).facts["state"] = "stopping"
	r.console, r.calls = consoleWith(testKey(2)), nil
	_, steps, err := r.Plan(t.Context(), c)
	check(t, err)
	mentions(t, steps, "keep zk-1", "start zk-2")
	check(t, r.tryNew(c, LaunchSpec{}))
	equal(t, "changes", r.changes(), []string{"StartInstances"})
	equal(t, "the host", []string{c.Hosts[1].Instance, c.Hosts[1].Login.Destination}, []string{stopped.Instance, "198.51.100.200"})
	known, _ := os.ReadFile(c.Hosts[1].Login.KnownHostsFile)
	equal(t, "known_hosts", string(known), "198.51.100.200 "+testKey(1)+"\n")
}

func TestATerminatedMachineIsReplaced(t *testing.T) {
	r := newRig(t)
	c := r.made("zk", cluster.ZooKeeper, 3, LaunchSpec{})
	for round, state := range []string{"terminated", "shutting-down", "long gone"} {
		before := slices.Clone(c.Hosts)
		lost := r.byID(before[1].Instance)
		lost.facts["state"] = state
		if state == "long gone" {
			lost.kind = ""
		}
		r.add("ami", "tag:helio:image", "fleet", "date", fmt.Sprint("2027-0", round), "state", "available", "owner", "self")
		check(t, r.tryNew(c, LaunchSpec{}))
		equal(t, "running instances", len(r.all("i", "state", "running")), 3)
		equal(t, "the others", []cluster.Host{c.Hosts[0], c.Hosts[2]}, []cluster.Host{before[0], before[2]})
		equal(t, "zones", r.zonesOf(c), "bcd")
		mentions(t, &r.said, "in place of "+lost.id)
	}
	r.byID(c.Hosts[1].Instance).facts["state"] = "terminated"
	check(t, r.tryNew(c, LaunchSpec{}))
	equal(t, "running instances, when the launch is the same as before", len(r.all("i", "state", "running")), 3)
}

func TestAMachineThatDiesAtLaunchIsReported(t *testing.T) {
	r := newRig(t)
	r.lose = func(call url.Values) string {
		if call.Get("Action") == "RunInstances" {
			facts := r.all("i")[0].facts
			facts["state"], facts["reason"] = "shutting-down", "Client.InvalidKMSKey.InvalidState"
		}
		return ""
	}
	c := draft("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	mentions(t, r.tryNew(c, LaunchSpec{}), "EC2 has terminated zk-1", "InvalidKMSKey", "helio destroy zk")
}

func TestWhatIsAmissIsRefusedAndNothingChanges(t *testing.T) {
	for want, spoil := range map[string]func(*rig, cluster.Host){
		"no longer has the tag":             func(r *rig, host cluster.Host) { delete(r.byID(host.Instance).facts, "tag:"+tagID) },
		"both have the tags of zk-2":        func(r *rig, host cluster.Host) { r.byID(host.Instance).facts["tag:"+tagIndex] = "2" },
		"not from 1 to 2":                   func(r *rig, host cluster.Host) { r.byID(host.Instance).facts["tag:"+tagIndex] = "x" },
		"the key to the machines of zk, is": func(_ *rig, host cluster.Host) { check(t, os.Remove(host.Login.IdentityFile)) },
		"these credentials are for 4444":    func(r *rig, _ cluster.Host) { r.account = "444455556666" },
		"check AWS_PROFILE against":         func(*rig, cluster.Host) { t.Setenv("AWS_PROFILE", "misspelt") },
		"there are no AWS credentials":      func(*rig, cluster.Host) { t.Setenv("AWS_ACCESS_KEY_ID", "") },
	} {
		r := newRig(t)
		c := r.made("zk", cluster.ZooKeeper, 2, LaunchSpec{})
		spoil(r, c.Hosts[0])
		r.calls = nil
		_, err := r.Create(t.Context(), c)
		mentions(t, err, want)
		equal(t, want+": changes", r.changes(), nil)
	}
}

func TestNoLoginBeforeTheHostKeyIsKnown(t *testing.T) {
	r := newRig(t)
	r.console = "Linux version 6.12\r\n"
	c := draft("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	mentions(t, r.tryNew(c, LaunchSpec{}), "could not verify the host keys of zk-1", "--accept-new-host-keys")
	equal(t, "logins", len(r.logins), 0)

	check(t, r.tryNew(c, LaunchSpec{AcceptNewHostKeys: new(true)}))
	equal(t, "AcceptNewKey at the first login, and on record",
		[]bool{r.logins[0].AcceptNewKey, c.Hosts[0].Login.AcceptNewKey}, []bool{true, false})
}

func TestAConsoleWithoutLatestOutput(t *testing.T) {
	r := newRig(t)
	r.refuse = func(call url.Values) string {
		return map[string]string{"true": "UnsupportedOperation"}[call.Get("Latest")]
	}
	known, _ := os.ReadFile(r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{}).Hosts[0].Login.KnownHostsFile)
	mentions(t, string(known), testKey(1))
}

func TestABootIsAwaitedAndAWrongHostKeyIsNot(t *testing.T) {
	r := newRig(t)
	answers := []error{remote.ErrUnreachable, remote.ErrLogin, remote.ErrSudo, nil, remote.ErrHostKey, nil}
	r.onHost = func(remote.Command) (string, error) { return "", answers[len(r.logins)-1] }
	c := r.made("zk", cluster.ZooKeeper, 1, LaunchSpec{})
	mentions(t, r.tryNew(c, LaunchSpec{}), remote.ErrHostKey.Error())

	for advice, failure := range map[string]error{"--operator-range": remote.ErrUnreachable, "--ssh-user": remote.ErrLogin} {
		r.onHost = func(remote.Command) (string, error) { return "", failure }
		mentions(t, r.tryNew(c, LaunchSpec{}), advice)
	}
}

func TestPrivateMachines(t *testing.T) {
	r := newRig(t)
	routed := r.made("routed", cluster.ZooKeeper, 1, LaunchSpec{Private: new(true)})
	// The stub's subnets are on loopback.
	mentions(t, r.openings(routed), "tcp 22:22 127.0.0.1/32")
	behind := r.made("behind", cluster.ZooKeeper, 1, LaunchSpec{Jump: "ops@bastion"})
	equal(t, "jump", behind.Hosts[0].Login.Jump, "ops@bastion")
	for _, host := range slices.Concat(routed.Hosts, behind.Hosts) {
		equal(t, "public address and destination",
			[]string{r.byID(host.Instance).facts["public"], host.Login.Destination}, []string{"", host.Address})
	}
}

func TestOnlySolrGetsInstanceStores(t *testing.T) {
	r := newRig(t)
	r.onHost = func(command remote.Command) (string, error) {
		if len(command.Args) == 0 || command.Args[0] != "2" {
			return "", nil
		}
		return "skipped /dev/nvme1n1 has a signature: xfs\nmounted /mnt/helio/store-1\nmounted $(reboot)\n", nil
	}
	withStores := LaunchSpec{InstanceType: "i4i.8xlarge"}
	equal(t, "Solr's disks", r.made("shop", cluster.Solr, 1, withStores).Hosts[0].Disks, []string{"/mnt/helio/store-1"})
	mentions(t, &r.said, "shop-1 leaves an instance store alone", "xfs")
	equal(t, "an ensemble's disks", r.made("zk", cluster.ZooKeeper, 1, withStores).Hosts[0].Disks, nil)
}
