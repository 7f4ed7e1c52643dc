package service

import "strings"

// Addon is what an agent that lives inside a JVM adds to that JVM's service.
type Addon struct {
	Dirs        []string
	Files       []File
	JavaOptions []string
	// Jars go on the class path that Log4j is on.
	Jars []string
	// Log4jConfigs are merged into the application's own Log4j configuration.
	Log4jConfigs []string
	// JettyConfigs are XML files that Jetty applies after its own.
	JettyConfigs []string
	// Grants are entries for the security manager's policy.
	Grants []byte
}

// JettyArguments is what Jetty's start.jar needs to load the add-on, as one value for Solr's --jettyconfig.
func (a Addon) JettyArguments() string {
	return strings.Join(append([]string{"--lib=" + strings.Join(a.Jars, ":")}, a.JettyConfigs...), " ")
}

// HookFile is the file in an adopted Solr node's folder that helio makes the node's own solr.in.sh read.
const HookFile = "helio.in.sh"

// MergeAddons joins several add-ons into one.
func MergeAddons(addons []Addon) (all Addon) {
	for _, addon := range addons {
		all.Dirs = append(all.Dirs, addon.Dirs...)
		all.Files = append(all.Files, addon.Files...)
		all.JavaOptions = append(all.JavaOptions, addon.JavaOptions...)
		all.Jars = append(all.Jars, addon.Jars...)
		all.Log4jConfigs = append(all.Log4jConfigs, addon.Log4jConfigs...)
		all.JettyConfigs = append(all.JettyConfigs, addon.JettyConfigs...)
		all.Grants = append(all.Grants, addon.Grants...)
	}
	return all
}
