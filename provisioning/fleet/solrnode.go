package fleet

import (
	_ "embed"
	"path"
	"strings"
	"time"

	"helioscope/platform/component"
	"helioscope/platform/service"
)

var (
	//go:embed solr.in.sh.tmpl
	includeTemplate string
	//go:embed embedded-zoo.cfg.tmpl
	embeddedZooKeeperTemplate string
)

// solrHome is the folder of a node's cores.
const solrHome = "data"

// SolrNode is one Solr process, of a fleet or of the meta node's store.
type SolrNode struct {
	Version string
	// Distribution is for a Solr that is not the packaged one of that version.
	Distribution component.Component
	Heap         uint64
	// ZooKeeper is the connection string. Without one the node runs ZooKeeper itself, on its "zookeeper" port.
	ZooKeeper      string
	SessionTimeout time.Duration
	RequestLog     bool
	Addons         []service.Addon
}

// installDir is the top folder of a Solr distribution.
func installDir(site service.Site, distribution component.Component) string {
	return path.Dir(path.Dir(site.Locate(distribution).Program))
}

// solrService is what is the same for every Solr node, whoever installed it.
func solrService(site service.Site) service.Service {
	return service.Service{
		Site: site,
		// When Solr fails to start, Jetty stays up and answers with one of its own pages.
		Ready: service.Check{
			URL:          site.URL() + "/solr/admin/info/health?requireHealthyCores=true",
			FatalPattern: `Searching for Solr\?|MESSAGE:</th><td>Service Unavailable<`,
		},
		StartTimeout: 5 * time.Minute,
		StopTimeout:  3 * time.Minute,
		URL:          site.URL() + "/solr",
		Logs:         []string{"logs/solr.log"},
	}
}

// Describe returns the node's service.
func (n SolrNode) Describe(site service.Site) service.Service {
	if n.Distribution.Name == "" {
		n.Distribution = component.Solr(n.Version)
	}
	all := service.MergeAddons(n.Addons)
	svc := solrService(site)
	svc.Components = []component.Component{component.JDK, n.Distribution, component.Procps}
	svc.Dirs, svc.Files = append([]string{solrHome, "logs", "tmp"}, all.Dirs...), all.Files
	// --force lets it run as root, as it may in a container.
	svc.Command = []string{site.Locate(n.Distribution).Program, "start", "-f", "--force"}
	svc.Env = map[string]string{"SOLR_INCLUDE": site.Path("solr.in.sh"), "MALLOC_ARENA_MAX": "2"}
	overlay, patched := n.Distribution.Source.(component.Overlay)
	if patched {
		// Components are installed in order of name, which puts the base first.
		svc.Components = append(svc.Components, overlay.Base)
	}
	// Solr calls itself healthy before it has loaded a core. The store's clients check its cores for themselves.
	if n.ZooKeeper != "" {
		svc.Ready.SolrURL = svc.URL
	}
	// The JVM adds the grants in its home folder's .java.policy to Solr's policy, so that policy needs no copy.
	javaOptions := append([]string{"-Dsolr.log.muteconsole", "-Duser.home=" + site.Dir}, all.JavaOptions...)
	log4jConfigs := append([]string{installDir(site, n.Distribution) + "/server/resources/log4j2.xml"}, all.Log4jConfigs...)
	if all.Jars != nil {
		svc.Command = append(svc.Command, "--jettyconfig", all.JettyArguments())
	}
	if n.ZooKeeper == "" {
		svc.Files = append(svc.Files, service.File{Name: "data/zoo.cfg", Content: service.Render(embeddedZooKeeperTemplate, site)})
	}
	include := service.Render(includeTemplate, map[string]any{
		"Site": site, "JavaHome": path.Dir(path.Dir(site.Locate(component.JDK).Program)), "Solr9": isSolr9(n.Version),
		"HeapMiB": n.Heap >> 20, "ZooKeeper": n.ZooKeeper, "SessionTimeout": n.SessionTimeout, "RequestLog": n.RequestLog,
		"Log4jConfigs": strings.Join(log4jConfigs, ","), "JavaOptions": strings.Join(javaOptions, " "),
	})
	svc.Files = append(svc.Files,
		service.File{Name: "solr.in.sh", Content: include},
		service.File{Name: ".java.policy", Content: all.Grants})
	return svc
}
