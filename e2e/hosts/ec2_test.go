//go:build hosts

package hosts

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"helioscope/e2e/stack"
	"helioscope/platform/component"
)

func TestEC2(t *testing.T) {
	alongside(t)
	fetch(t, component.JDK, component.Solr(component.SolrVersions[0]))
	c := newCloud(t)
	store := c.attachInstanceStore(t)
	boot := func() { c.boot(t, "--network-namespace-path", string(c.namespace), "--bind", store) }
	boot()
	c.inside(t, `useradd --create-home --password '*' admin; mkdir /home/admin/.ssh
		echo 'admin ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/admin`)
	mine, theirs := c.newOperator(t, "search-team"), c.newOperator(t, "night-shift")
	const newZK = "zk new zk --provider ec2 --nodes 1 --operator-range 203.0.113.7 --lifetime 1s"

	mine.refused(t, newZK, "helio:image=fleet", "Packer")
	c.addImageAndForeigners(t)
	untouched := c.listResources(t)

	step := func(name string, run func(t *testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}
	step("a dry run makes nothing", func(t *testing.T) {
		plan := mine.helio(t, "zk new zk --provider ec2 --operator-range 203.0.113.7 --dry-run")
		check(t, stack.Contains(plan, "launch zk-3: t3.medium", "(eu-west-1a)", "(eu-west-1b)", "(eu-west-1c)",
			"on SSH to 203.0.113.7/32", "on zk-3"))
		check(t, stack.Equal("EC2", c.listResources(t), untouched))
		check(t, stack.Equal("the list", mine.helio(t, "list --all-users"), ""))
	})

	var zk types.Instance
	step("a rerun after a failure of the services reuses the machine", func(t *testing.T) {
		c.inside(t, "touch "+component.HostCache.Dir)
		mine.refused(t, newZK, "zk-1", "waiting for its machines: done", component.HostCache.Dir)
		zk = c.instance(t, "zk-1")
		check(t, stack.Equal("IMDSv2", zk.MetadataOptions.HttpTokens, types.HttpTokensStateRequired))
		volume := *zk.BlockDeviceMappings[0].Ebs.VolumeId
		volumes, err := c.api.DescribeVolumes(t.Context(), &ec2.DescribeVolumesInput{VolumeIds: []string{volume}})
		check(t, err)
		check(t, stack.Equal("an encrypted volume", *volumes.Volumes[0].Encrypted, true))
		made := c.listResources(t)

		mine.refused(t, "zk new zk --instance-type m5.large", "already exists with --instance-type t3.medium")
		c.inside(t, "rm "+component.HostCache.Dir)
		check(t, stack.Contains(mine.helio(t, "zk new zk"), " up ", *zk.PrivateIpAddress))
		check(t, stack.Equal("EC2", c.listResources(t), made))
	})

	step("a Solr machine mounts its instance store", func(t *testing.T) {
		// Solr itself is for the tests of the provider ssh.
		c.inside(t, "mv /usr/sbin/useradd /root")
		mine.refused(t, "solr new shop --provider ec2 --nodes 1 --instance-type i3.large --operator-range 203.0.113.7",
			"lacks the program useradd")
		c.inside(t, "mv /root/useradd /usr/sbin; echo segments >/mnt/helio/store-1/index")
		check(t, stack.Equal("the store", c.inside(t, "findmnt --noheadings --output SOURCE /mnt/helio/store-1"), store+"\n"))
	})

	step("S3 needs a role, which a machine gets while it runs", func(t *testing.T) {
		const backup = "backup shop products s3://vault --yes"
		mine.refused(t, backup, "no IAM role on shop-1", "Nothing was changed", "--instance-profile")
		machine := *c.instance(t, "shop-1").InstanceId
		c.inside(t, "mv /usr/sbin/useradd /root")
		defer c.inside(t, "mv /root/useradd /usr/sbin")
		for _, profile := range []string{"first", "backups"} {
			c.addInstanceProfile(t, profile)
			line := "solr new shop --instance-profile " + profile
			check(t, stack.Contains(mine.helio(t, line+" --dry-run"), "give shop-1 the instance profile "+profile))
			mine.refused(t, line, "lacks the program useradd")
			// moto shows a replaced profile here, and not on the instance.
			found, err := c.api.DescribeIamInstanceProfileAssociations(t.Context(), nil)
			check(t, err)
			check(t, stack.Equal("associations", len(found.IamInstanceProfileAssociations), 1))
			association := found.IamInstanceProfileAssociations[0]
			check(t, stack.Equal("the machine", *association.InstanceId, machine))
			check(t, stack.Contains(*association.IamInstanceProfile.Arn, "instance-profile/"+profile))
		}
		// It now gets as far as Solr, which this machine lacks.
		mine.refused(t, backup, "no Solr node is known")
	})

	_, err := c.api.StopInstances(t.Context(), &ec2.StopInstancesInput{InstanceIds: []string{*zk.InstanceId}})
	check(t, err)
	c.powerOff()
	boot()
	step("the store comes back, and a stopped machine is started", func(t *testing.T) {
		check(t, stack.Equal("the store's file", c.inside(t, "cat /mnt/helio/store-1/index"), "segments\n"))
		check(t, stack.Contains(theirs.helio(t, "list --all-users"), "stopped"))
		check(t, stack.Contains(mine.helio(t, "zk new zk"), " up "))
		check(t, stack.Equal("the state", c.instance(t, "zk-1").State.Name, types.InstanceStateNameRunning))
	})

	step("the ensemble admits its Solr cluster", func(t *testing.T) {
		own := c.groupOf(t, "zk")
		var open []string
		for _, rule := range own.IpPermissions {
			for _, group := range rule.UserIdGroupPairs {
				open = append(open, fmt.Sprint(aws.ToInt32(rule.ToPort), ":", *group.GroupId))
			}
			for _, addresses := range rule.IpRanges {
				open = append(open, fmt.Sprint(aws.ToInt32(rule.ToPort), ":", *addresses.CidrIp))
			}
		}
		slices.Sort(open)
		want := []string{"0:" + *own.GroupId, "22:203.0.113.7/32", "65535:" + *c.groupOf(t, "shop").GroupId}
		check(t, stack.Equal("last ports and their sources", fmt.Sprint(open), fmt.Sprint(want)))
	})

	step("a terminated machine is replaced", func(t *testing.T) {
		_, err := c.api.TerminateInstances(t.Context(), &ec2.TerminateInstancesInput{InstanceIds: []string{*zk.InstanceId}})
		check(t, err)
		status := mine.helio(t, "zk new zk")
		zk = c.instance(t, "zk-1")
		check(t, stack.Contains(status, " up ", *zk.PrivateIpAddress+":"))
	})

	var shopID string
	step("list shows owner, type and uptime", func(t *testing.T) {
		table := strings.Join(strings.Fields(mine.helio(t, "list")), " ")
		check(t, stack.Contains(table, "OWNER TYPE UPTIME EXPIRES", "zk zookeeper ec2 1/1 - - search-team t3.medium ", "m overdue"))
		check(t, stack.Equal("another home's list", theirs.helio(t, "list"), ""))
		var list struct {
			Clusters []struct {
				Name, ID, Owner, Type string
				Uptime                int `json:"uptime_seconds"`
			}
		}
		check(t, json.Unmarshal([]byte(theirs.helio(t, "list --all-users --json")), &list))
		check(t, stack.Equal("clusters", len(list.Clusters), 2))
		shop := list.Clusters[0]
		check(t, stack.Equal("shop", fmt.Sprintln(shop.Name, shop.Owner, shop.Type, shop.Uptime > 0), "shop search-team i3.large true\n"))
		shopID = shop.ID
	})

	step("destroy needs no host, and leaves what is not ours", func(t *testing.T) {
		c.powerOff()
		before := c.listResources(t)
		check(t, stack.Contains(mine.helio(t, "destroy --all --dry-run"), *zk.InstanceId, "helio-shop-"+shopID))
		mine.refused(t, "ec2 destroy --yes "+shopID, "helio destroy shop")
		theirs.refused(t, "ec2 destroy "+shopID, "of search-team", "nothing was destroyed")
		check(t, stack.Equal("EC2", c.listResources(t), before))

		theirs.helio(t, "ec2 destroy --yes "+shopID)
		check(t, stack.Equal("shop is in EC2", strings.Contains(c.listResources(t), "shop"), false))
		mine.helio(t, "destroy --all --yes")
		check(t, stack.Equal("EC2", c.listResources(t), untouched))
		check(t, stack.Equal("the list", mine.helio(t, "list --all-users"), ""))
	})
}

// attachInstanceStore makes a loop device that the machine takes for one, and lends it the mkfs that it lacks.
func (c *cloud) attachInstanceStore(t *testing.T) (device string) {
	file := t.TempDir() + "/store"
	check(t, os.WriteFile(file, nil, 0o600), os.Truncate(file, 16<<20))
	device = strings.TrimSpace(shell{}.run(t, "losetup", "--find", "--show", file))
	t.Cleanup(func() { shell{}.run(t, "losetup", "--detach", device) })
	c.write(t, "/srv/block/"+filepath.Base(device)+"/device/model", "Amazon EC2 NVMe Instance Storage\n")
	c.write(t, "/etc/systemd/system/helio-stores@.service.d/test.conf", "[Service]\nEnvironment=HELIO_SYS_BLOCK=/srv/block\n")
	shell{}.run(t, "sh", "-ec", `mkfs=$(command -v mkfs.ext4); cp "$mkfs" "$1/usr/sbin/"
		cp $(ldd "$mkfs" | grep -oE '/\S+/lib(ext2fs|e2p|com_err)\S+') "$1/usr/lib/"`, "sh", c.root)
	return device
}

// addImageAndForeigners adds what Packer would, and an instance and a group that look like ours and lack our id.
func (c *cloud) addImageAndForeigners(t *testing.T) {
	alike := []types.Tag{
		{Key: aws.String("helio:cluster"), Value: aws.String("zk")},
		{Key: aws.String("helio:index"), Value: aws.String("1")},
	}
	fleetImage := []types.Tag{{Key: aws.String("helio:image"), Value: aws.String("fleet")}}
	foreign, err := c.api.RunInstances(t.Context(), &ec2.RunInstancesInput{
		ImageId: aws.String("ami-12345678"), MinCount: aws.Int32(1), MaxCount: aws.Int32(1),
		TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeInstance, Tags: alike}},
	})
	check(t, err)
	_, err = c.api.CreateImage(t.Context(), &ec2.CreateImageInput{
		InstanceId: foreign.Instances[0].InstanceId, Name: aws.String("helioscope-fleet"),
		TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeImage, Tags: fleetImage}},
	})
	check(t, err)
	_, err = c.api.CreateSecurityGroup(t.Context(), &ec2.CreateSecurityGroupInput{
		GroupName: aws.String("helio-zk"), Description: aws.String("foreign"),
		TagSpecifications: []types.TagSpecification{{ResourceType: types.ResourceTypeSecurityGroup, Tags: alike}},
	})
	check(t, err)
}

func (c *cloud) instances(t *testing.T, filters ...types.Filter) (live []types.Instance) {
	answer, err := c.api.DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{Filters: filters})
	check(t, err)
	for _, reservation := range answer.Reservations {
		live = append(live, reservation.Instances...)
	}
	return slices.DeleteFunc(live, func(instance types.Instance) bool { return instance.State.Name == types.InstanceStateNameTerminated })
}

func (c *cloud) instance(t *testing.T, name string) types.Instance {
	found := c.instances(t, types.Filter{Name: aws.String("tag:Name"), Values: []string{name}})
	check(t, stack.Equal("instances named "+name, len(found), 1))
	return found[0]
}

func (c *cloud) groupOf(t *testing.T, name string) types.SecurityGroup {
	found, err := c.api.DescribeSecurityGroups(t.Context(), &ec2.DescribeSecurityGroupsInput{
		Filters: []types.Filter{{Name: aws.String("group-name"), Values: []string{"helio-" + name + "-*"}}},
	})
	check(t, err)
	check(t, stack.Equal("security groups of "+name, len(found.SecurityGroups), 1))
	return found.SecurityGroups[0]
}

// listResources names the instances, groups, rules and keys that there are.
func (c *cloud) listResources(t *testing.T) string {
	groups, err := c.api.DescribeSecurityGroups(t.Context(), nil)
	check(t, err)
	rules, err := c.api.DescribeSecurityGroupRules(t.Context(), nil)
	check(t, err)
	keys, err := c.api.DescribeKeyPairs(t.Context(), nil)
	check(t, err)
	var names []string
	for _, instance := range c.instances(t) {
		names = append(names, *instance.InstanceId+":"+aws.ToString(instance.KeyName))
	}
	for _, group := range groups.SecurityGroups {
		names = append(names, *group.GroupId+":"+*group.GroupName)
	}
	for _, rule := range rules.SecurityGroupRules {
		names = append(names, *rule.SecurityGroupRuleId)
	}
	for _, key := range keys.KeyPairs {
		names = append(names, *key.KeyName)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}
