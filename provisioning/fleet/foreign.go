package fleet

import (
	_ "embed"
	"path"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/provisioning/lifecycle"
	"helioscope/provisioning/rollout"
)

//go:embed foreign.in.sh.tmpl
var foreignIncludeTemplate string

// foreignNodes returns the blueprints of the Solr nodes that adopt has found and recorded.
func foreignNodes(c *cluster.Cluster) (nodes []lifecycle.Blueprint) {
	for _, node := range c.MembersOf("solr") {
		nodes = append(nodes, lifecycle.Blueprint{
			Name: node.Name, Service: node.Service, Host: node.Host, Ports: map[string]int{"http": node.Ports["http"]},
			Describe: describeForeign, Group: rollout.NewSolrGroup,
		})
	}
	return nodes
}

// describeForeign returns a service with no command, because the node's own unit starts it. A detached node has no files either.
func describeForeign(env lifecycle.Environment, site service.Site) (service.Service, error) {
	svc := solrService(site)
	svc.Ready.SolrURL, svc.Ready.Access, svc.Logs = svc.URL, AdminAccess(env.Cluster), nil
	if site.Foreign.Logs != "" {
		svc.Logs = []string{path.Join(site.Foreign.Logs, "solr.log")}
	}
	if !env.Cluster.Has(cluster.ProcessControl) && site.Name == "solr-1" {
		svc.Warnings = []string{"the site runs its services, so a state only says whether one answers, and says nothing of collectd"}
	}
	addons, err := solrAgents(env, site)
	if err != nil {
		return svc, err
	}
	if addons == nil {
		return svc, nil
	}
	all := service.MergeAddons(addons)
	svc.Dirs, svc.Files = all.Dirs, all.Files
	svc.Files = append(svc.Files,
		service.File{Name: "agents.policy", Content: all.Grants},
		service.File{Name: service.HookFile, Content: service.Render(foreignIncludeTemplate, map[string]any{
			"Site": site, "JavaOptions": strings.Join(all.JavaOptions, " "), "Log4jConfigs": strings.Join(all.Log4jConfigs, ","),
			"JettyArguments": all.JettyArguments(),
		})})
	return svc, nil
}
