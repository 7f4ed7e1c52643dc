package ec2

import (
	"encoding/base64"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// stub answers as EC2 does where moto does not: it honours client tokens, has placement groups and a console,
// gives pages of two, throttles, holds on to a group that is in use, and is slow to show what it has made.
type stub struct {
	mu        sync.Mutex
	account   string
	resources []*resource
	calls     []url.Values
	// clock counts all calls, and lag is how many pass before a new resource is known.
	clock, lag int
	// unindexed keeps instances out of a search by tag.
	unindexed bool
	// refuse may answer a call with an error's code. lose does so after the call has had its effect.
	refuse, lose func(call url.Values) string
	console      string
}

// resource is anything that EC2 keeps. Its facts have the names of the filters that match them.
type resource struct {
	kind, id  string
	facts     map[string]string
	knownFrom int
	request   url.Values
}

func newStub() *stub {
	s := &stub{account: "111122223333"}
	for _, zone := range []string{"d", "c", "b", "a"} {
		s.add("subnet", "availability-zone", "eu-west-1"+zone, "default-for-az", "true", "vpc-id", "vpc-default")
	}
	images := [][]string{{"fleet", "2026-01"}, {"meta", "2026-09"}, {"fleet", "2026-02"}, {"fleet", "2026-06"}, {"fleet", "2026-03"}}
	for _, image := range images {
		s.add("ami", "tag:helio:image", image[0], "date", image[1], "state", "available", "owner", "self")
	}
	s.add("ami", "tag:helio:image", "fleet", "date", "2026-12", "state", "available", "owner", "stranger")
	return s
}

func (s *stub) add(kind string, facts ...string) *resource {
	t := &resource{kind: kind, id: fmt.Sprintf("%s-%08x", kind, len(s.resources)), facts: map[string]string{}}
	for pair := range slices.Chunk(facts, 2) {
		t.facts[pair[0]] = pair[1]
	}
	t.facts[map[string]string{"i": "instance-id", "subnet": "subnet-id"}[kind]] = t.id
	s.resources = append(s.resources, t)
	return t
}

func (s *stub) create(call url.Values, kind string, facts ...string) *resource {
	t := s.add(kind, facts...)
	t.knownFrom, t.request = s.clock+s.lag, call
	for i := 1; call.Has(fmt.Sprintf("TagSpecification.1.Tag.%d.Key", i)); i++ {
		tag := fmt.Sprint("TagSpecification.1.Tag.", i)
		t.facts["tag:"+call.Get(tag+".Key")] = call.Get(tag + ".Value")
	}
	return t
}

// all lists the resources of a kind that have these facts, and have not ended.
func (s *stub) all(kind string, facts ...string) []*resource {
	return slices.DeleteFunc(slices.Clone(s.resources), func(t *resource) bool {
		for pair := range slices.Chunk(facts, 2) {
			if t.facts[pair[0]] != pair[1] {
				return true
			}
		}
		return t.kind != kind || t.facts["state"] == "terminated"
	})
}

func (s *stub) byID(id string) *resource {
	return s.resources[slices.IndexFunc(s.resources, func(t *resource) bool { return t.id == id })]
}

func (s *stub) known(resources ...*resource) bool {
	return len(resources) > 0 && resources[0].kind != "" && resources[0].knownFrom <= s.clock
}

func (s *stub) changes() (actions []string) {
	for _, call := range s.calls {
		action := call.Get("Action")
		if !strings.HasPrefix(action, "Describe") && !strings.HasPrefix(action, "Get") {
			actions = append(actions, action)
		}
	}
	return actions
}

func numbered(call url.Values, prefix string) (values []string) {
	for i := 1; call.Has(fmt.Sprint(prefix, ".", i)); i++ {
		values = append(values, call.Get(fmt.Sprint(prefix, ".", i)))
	}
	return values
}

func (t *resource) matches(call url.Values) bool {
	for i := 1; call.Has(fmt.Sprintf("Filter.%d.Name", i)); i++ {
		name, values := call.Get(fmt.Sprintf("Filter.%d.Name", i)), numbered(call, fmt.Sprintf("Filter.%d.Value", i))
		if name == "tag-key" && t.facts["tag:"+values[0]] != "" {
			continue
		}
		if !slices.Contains(values, t.facts[name]) {
			return false
		}
	}
	return (!call.Has("Owner.1") || call.Get("Owner.1") == t.facts["owner"]) && (!call.Has("ImageId.1") || call.Get("ImageId.1") == t.id)
}

// elements writes pairs of a name and a content. A name "a/b" nests, and an empty content is left out.
func elements(pairs ...string) (xml string) {
	for pair := range slices.Chunk(pairs, 2) {
		content := pair[1]
		for _, name := range slices.Backward(strings.Split(pair[0], "/")) {
			if content != "" {
				content = fmt.Sprintf("<%s>%s</%[1]s>", name, content)
			}
		}
		xml += content
	}
	return xml
}

func (t *resource) xml() string {
	f, tags := t.facts, ""
	for name, value := range f {
		key, isTag := strings.CutPrefix(name, "tag:")
		if isTag {
			tags += elements("item", elements("key", key, "value", html.EscapeString(value)))
		}
	}
	return elements("tagSet", tags, "vpcId", f["vpc-id"]) + map[string]string{
		"i": elements("instanceId", t.id, "instanceState/name", f["state"], "instanceType", f["type"], "privateIpAddress", f["private"],
			"ipAddress", f["public"], "launchTime", f["launched"], "stateReason/message", f["reason"]),
		"subnet": elements("subnetId", t.id, "availabilityZone", f["availability-zone"], "cidrBlock", "127.0.0.0/24"),
		"ami": elements("imageId", t.id, "creationDate", f["date"], "architecture", "x86_64", "rootDeviceName", "/dev/xvda",
			"blockDeviceMapping/item", elements("deviceName", "/dev/xvda", "ebs/volumeSize", "30")),
		"sg":  elements("groupId", t.id, "groupName", f["name"]),
		"key": elements("keyName", f["name"]),
		"sgr": elements("securityGroupRuleId", t.id, "groupId", f["group-id"], "ipProtocol", f["protocol"],
			"fromPort", f["first"], "toPort", f["last"], "cidrIpv4", f["range"], "referencedGroupInfo/groupId", f["peer"]),
	}[t.kind]
}

func (s *stub) describe(call url.Values, kind, set, item string) string {
	if kind == "i" && s.unindexed && strings.HasPrefix(call.Get("Filter.1.Name"), "tag:") {
		return ""
	}
	isHidden := func(t *resource) bool { return t.kind != kind || !s.known(t) || !t.matches(call) }
	found := slices.DeleteFunc(slices.Clone(s.resources), isHidden)
	skip, _ := strconv.Atoi(call.Get("NextToken"))
	items, next := "", ""
	found = found[min(skip, len(found)):]
	if len(found) > 2 && kind != "key" {
		found, next = found[:2], strconv.Itoa(skip+2)
	}
	for _, t := range found {
		items += elements(item, t.xml())
		// A change of state takes one look.
		then, changing := map[string]string{"pending": "running", "stopping": "stopped", "shutting-down": "terminated"}[t.facts["state"]]
		if changing {
			t.facts["state"] = then
		}
	}
	return elements(set, items, "nextToken", next)
}

func (s *stub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = r.ParseForm()
	call, answer, code := r.PostForm, "", ""
	s.calls, s.clock = append(s.calls, call), s.clock+1
	if s.refuse != nil {
		code = s.refuse(call)
	}
	if code == "" {
		answer, code = s.answer(call)
	}
	if code == "" && s.lose != nil {
		code = s.lose(call)
	}
	if code != "" {
		w.WriteHeader(http.StatusBadRequest)
		answer = elements("Errors/Error", elements("Code", code, "Message", "The stub refuses."))
	}
	fmt.Fprintf(w, "<%sResponse>%s</%[1]sResponse>", call.Get("Action"), answer)
}

func (s *stub) answer(call url.Values) (xml, code string) {
	switch call.Get("Action") {
	case "GetCallerIdentity":
		return elements("GetCallerIdentityResult/Account", s.account), ""
	case "DescribeInstances":
		return s.describe(call, "i", "reservationSet", "item/instancesSet/item"), ""
	case "DescribeSubnets":
		return s.describe(call, "subnet", "subnetSet", "item"), ""
	case "DescribeImages":
		return s.describe(call, "ami", "imagesSet", "item"), ""
	case "DescribeKeyPairs":
		return s.describe(call, "key", "keySet", "item"), ""
	case "DescribeSecurityGroupRules":
		return s.describe(call, "sgr", "securityGroupRuleSet", "item"), ""
	case "DescribeSecurityGroups":
		if call.Get("Filter.1.Name") != "ip-permission.group-id" {
			return s.describe(call, "sg", "securityGroupInfo", "item"), ""
		}
		for _, rule := range s.all("sgr", "peer", call.Get("Filter.1.Value.1")) {
			xml += elements("item", s.byID(rule.facts["group-id"]).xml())
		}
		return elements("securityGroupInfo", xml), ""
	case "DescribeInstanceTypes":
		return describeStubType(call.Get("InstanceType.1"))
	case "DescribeInstanceTypeOfferings":
		zones := elements("item/location", "eu-west-1b", "item/location", "eu-west-1c", "item/location", "eu-west-1d")
		return elements("instanceTypeOfferingSet", zones), ""
	case "DescribePlacementGroups":
		name := call.Get("GroupName.1")
		if name == "cluster" || name == "spread" {
			return elements("placementGroupSet/item/strategy", name), ""
		}
		return "", "InvalidPlacementGroup.Unknown"
	case "GetConsoleOutput":
		return elements("output", base64.StdEncoding.EncodeToString([]byte(s.console))), ""
	case "RunInstances":
		return s.runInstance(call)
	case "StartInstances":
		maps.Copy(s.byID(call.Get("InstanceId.1")).facts, map[string]string{"state": "pending", "public": "198.51.100.200"})
	case "TerminateInstances":
		for _, id := range numbered(call, "InstanceId") {
			s.byID(id).facts["state"] = "shutting-down"
		}
	case "CreateTags":
		for _, id := range numbered(call, "ResourceId") {
			s.byID(id).facts["tag:"+call.Get("Tag.1.Key")] = call.Get("Tag.1.Value")
		}
	case "ImportKeyPair":
		if len(s.all("key", "name", call.Get("KeyName"))) > 0 {
			return "", "InvalidKeyPair.Duplicate"
		}
		s.create(call, "key", "name", call.Get("KeyName"))
	case "DeleteKeyPair":
		for _, key := range s.all("key", "name", call.Get("KeyName")) {
			key.kind = ""
		}
	default:
		return s.changeGroup(call)
	}
	return "", ""
}

func describeStubType(name string) (xml, code string) {
	processor, stores := "x86_64", ""
	switch name {
	case "r6i.lrage":
		return "", "InvalidInstanceType"
	case "r7g.large":
		processor = "arm64"
	case "i4i.8xlarge":
		stores = elements("nvmeSupport", "required", "disks/item/count", "2")
	}
	item := elements("processorInfo/supportedArchitectures/item", processor, "instanceStorageInfo", stores)
	return elements("instanceTypeSet/item", item), ""
}

func (s *stub) runInstance(call url.Values) (xml, code string) {
	subnet, group := s.byID(call.Get("NetworkInterface.1.SubnetId")), s.byID(call.Get("NetworkInterface.1.SecurityGroupId.1"))
	for _, t := range s.resources {
		if t.facts["client-token"] == call.Get("ClientToken") && t.facts["availability-zone"] == subnet.facts["availability-zone"] {
			if t.request.Encode() != call.Encode() {
				return "", "IdempotentParameterMismatch"
			}
			return elements("instancesSet/item", t.xml()), ""
		}
	}
	if !s.known(s.all("key", "name", call.Get("KeyName"))...) {
		return "", "InvalidKeyPair.NotFound"
	}
	t := s.create(call, "i", "state", "pending", "client-token", call.Get("ClientToken"), "type", call.Get("InstanceType"),
		"instance.group-id", group.id, "availability-zone", subnet.facts["availability-zone"], "vpc-id", subnet.facts["vpc-id"],
		"private", fmt.Sprint("192.0.2.", len(s.resources)), "launched", fmt.Sprintf("2026-05-01T10:%02d:00Z", len(s.all("i"))))
	if call.Get("NetworkInterface.1.AssociatePublicIpAddress") == "true" {
		t.facts["public"] = fmt.Sprint("198.51.100.", len(s.resources))
	}
	return elements("instancesSet/item", t.xml()), ""
}

func (s *stub) changeGroup(call url.Values) (xml, code string) {
	group := call.Get("GroupId")
	if group != "" && !s.known(s.byID(group)) {
		return "", "InvalidGroup.NotFound"
	}
	switch call.Get("Action") {
	case "CreateSecurityGroup":
		if len(s.all("sg", "name", call.Get("GroupName"))) > 0 {
			return "", "InvalidGroup.Duplicate"
		}
		return elements("groupId", s.create(call, "sg", "name", call.Get("GroupName"), "vpc-id", call.Get("VpcId")).id), ""
	case "AuthorizeSecurityGroupIngress":
		get := func(name string) string { return call.Get("IpPermissions.1." + name) }
		facts := []string{
			"group-id", group, "protocol", get("IpProtocol"), "first", get("FromPort"), "last", get("ToPort"),
			"range", get("IpRanges.1.CidrIp"), "peer", get("Groups.1.GroupId"),
		}
		if len(s.all("sgr", facts...)) > 0 {
			return "", "InvalidPermission.Duplicate"
		}
		s.create(call, "sgr", facts...)
	case "RevokeSecurityGroupIngress":
		s.byID(call.Get("SecurityGroupRuleId.1")).kind = ""
	case "DeleteSecurityGroup":
		othersRefer := len(s.all("sgr", "peer", group)) > len(s.all("sgr", "peer", group, "group-id", group))
		if othersRefer || len(s.all("i", "instance.group-id", group)) > 0 {
			return "", "DependencyViolation"
		}
		for _, gone := range append(s.all("sgr", "group-id", group), s.byID(group)) {
			gone.kind = ""
		}
	default:
		return "", "InvalidAction"
	}
	return "", ""
}
