// Package doctor finds what keeps a cluster from working well or from being watched. Each check is one file.
package doctor

import (
	"context"
	"embed"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"helioscope/platform/cluster"
	"helioscope/platform/remote"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
)

//go:embed scripts/*.sh
var scripts embed.FS

// Result is how a check ended.
type Result string

// The results.
const (
	OK      Result = "ok"
	Warning Result = "warning"
	Failed  Result = "failed"
)

// Finding is one check of one host or member.
type Finding struct {
	Cluster string `json:"cluster"`
	Check   string `json:"check"`
	Target  string `json:"target"`
	Result  Result `json:"result"`
	Detail  string `json:"detail"`
	Advice  string `json:"advice,omitempty"`
}

func fine(target, format string, args ...any) Finding {
	return Finding{Target: target, Result: OK, Detail: fmt.Sprintf(format, args...)}
}

func found(result Result, target, advice, format string, args ...any) Finding {
	return Finding{Target: target, Result: result, Detail: fmt.Sprintf(format, args...), Advice: advice}
}

// unchecked is a check that could not be made, which must not pass for one that went well.
func unchecked(target string, err error) Finding {
	return found(Failed, target, "mend that, and run `helio doctor` again", "it could not be checked: %v", err)
}

var checks = []struct {
	name string
	run  func(context.Context, *patient) []Finding
}{
	{"services", checkServices}, {"jar", checkJars}, {"policy", checkPolicies}, {"ports", checkPorts},
	{"scrapes", checkScrapes}, {"clock", checkClocks}, {"limits", checkLimits}, {"probe", checkProbes},
}

// patient is the cluster that is being examined.
type patient struct {
	*cluster.Cluster
	manager *lifecycle.Manager
	// meta and ensemble are the clusters that it uses, or nil. A meta node is its own.
	meta, ensemble *cluster.Cluster
	services       []service.Service
	status         lifecycle.ClusterStatus
}

// Examine runs every check on a cluster. All that it changes is one line in each Solr node's log.
func Examine(ctx context.Context, m *lifecycle.Manager, c *cluster.Cluster) (findings []Finding, err error) {
	p := &patient{Cluster: c, manager: m}
	if c.Role == cluster.Meta {
		p.meta = c
	}
	for name, used := range map[string]**cluster.Cluster{c.Meta: &p.meta, c.ZooKeeper: &p.ensemble} {
		if name != "" {
			*used, err = m.Home.Load(name)
			if err != nil {
				return nil, err
			}
		}
	}
	p.services, err = m.Describe(c)
	if err != nil {
		return nil, err
	}
	p.status, err = m.Status(ctx, c)
	if err != nil {
		return nil, err
	}
	for _, check := range checks {
		for _, finding := range check.run(ctx, p) {
			finding.Cluster, finding.Check = c.Name, check.name
			findings = append(findings, finding)
		}
	}
	return findings, ctx.Err()
}

// each checks items at once, and keeps their order.
func each[Item any](items []Item, check func(Item) []Finding) []Finding {
	findings := make([][]Finding, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { findings[i] = check(item) })
	}
	running.Wait()
	return slices.Concat(findings...)
}

func (p *patient) statusOf(member string) lifecycle.ServiceStatus {
	return p.status.Services[slices.IndexFunc(p.status.Services, func(s lifecycle.ServiceStatus) bool { return s.Instance == member })]
}

// outOfReach is true of hosts on which helio can run nothing.
func (p *patient) outOfReach() bool { return p.Provider == cluster.ByBundle }

// onHosts has one member for each host that answers. The check of the services reports the others.
func (p *patient) onHosts() (members []cluster.Member) {
	if p.outOfReach() {
		return nil
	}
	for _, svc := range p.services {
		if p.statusOf(svc.Site.Name).State != lifecycle.Unreachable && !slices.ContainsFunc(members, func(m cluster.Member) bool { return m.Host == svc.Site.Host }) {
			members = append(members, svc.Site.Member)
		}
	}
	return members
}

// attachedNodes are the Solr nodes that should have the agents in them, on the hosts that answer.
func (p *patient) attachedNodes() []service.Service {
	return slices.DeleteFunc(slices.Clone(p.services), func(svc service.Service) bool {
		// A container's files are out of reach.
		return p.meta == nil || svc.Site.Service != "solr" || svc.Site.InContainer || p.outOfReach() || p.statusOf(svc.Site.Name).State == lifecycle.Unreachable
	})
}

// onHost runs one of the scripts on a member's host.
func (p *patient) onHost(ctx context.Context, member cluster.Member, name string, args ...string) (string, error) {
	script, err := scripts.ReadFile("scripts/" + name)
	if err != nil {
		return "", err
	}
	if p.Remote() {
		return p.manager.SSH.Host(p.Host(member.Host)).Output(ctx, remote.Command{Script: string(script), Args: args, Root: true})
	}
	output, err := exec.CommandContext(ctx, "sh", append([]string{"-c", string(script), "sh"}, args...)...).Output()
	return string(output), err
}

func (p *patient) startAgain() string { return fmt.Sprintf("run `helio start %s`", p.Name) }

func list(items []string) string { return strings.Join(items, ", ") }
