package systemd

import (
	"cmp"
	_ "embed"
	"net"
	"path"
	"slices"
	"strings"

	"helioscope/platform/cluster"
	"helioscope/platform/component"
	"helioscope/platform/service"
)

//go:embed unit.service.tmpl
var unitTemplate string

const (
	// defaultDisk holds the folders of the members that are given no disk.
	defaultDisk = "/srv"
	loopback    = "127.0.0.1"
)

// These files hold a service's fingerprint: as it was last written, and as it was when the service started.
// The unit copies the first to the second, so the second is right after a reboot too.
const describedFile, startedFile = "described.sha256", "started.sha256"

// Layout says where a cluster's folders, programs and units go on its hosts, and touches no host.
// By itself it is the service.Runner of a cluster whose files the site installs from a bundle.
type Layout struct {
	cluster *cluster.Cluster
	cache   component.Cache
}

// NewLayout returns the layout of a cluster.
func NewLayout(home cluster.Home, c *cluster.Cluster) Layout {
	return Layout{cluster: c, cache: component.Cache{Dir: home.Cache}}
}

// Place implements service.Runner. A meta node's services stay on its loopback, so that its gateway and its broker are
// the only ways in.
func (l Layout) Place(member *cluster.Member) error {
	if member.Foreign != nil {
		return nil
	}
	host := l.cluster.Host(cmp.Or(member.Host, l.cluster.Hosts[0].Name))
	member.Host, member.Address = host.Name, host.Address
	if l.cluster.Role != cluster.Meta {
		return nil
	}
	member.Address = loopback
	if !l.cluster.HasMember(member.Name) && len(host.Disks) > 0 {
		member.Disk = host.Disks[0]
	}
	return nil
}

// Site implements service.Runner.
func (l Layout) Site(member cluster.Member) service.Site {
	site := service.Site{
		Member: member, Dir: path.Join(l.dirOn(member.Disk), member.Name), Bind: member.Address, User: "helio-" + member.Service,
		Locate: func(comp component.Component) component.Location { return l.locate(l.cluster.Host(member.Host), comp) },
	}
	if member.Foreign != nil {
		site.User = member.Foreign.User
	}
	// A host often resolves its own name to loopback, where no other host could reach the service.
	if net.ParseIP(site.Bind) == nil {
		site.Bind = "0.0.0.0"
	}
	return site
}

// dirOn is the cluster's folder on a disk.
func (l Layout) dirOn(disk string) string {
	return path.Join(cmp.Or(disk, defaultDisk), "helio", l.cluster.Name)
}

// helioPath is the cluster's own copy of helio, so that an upgrade reaches one cluster at a time.
func (l Layout) helioPath() string {
	return path.Join(component.HostCache.Dir, "bin", l.cluster.Name, "helio")
}

func (l Layout) locate(host cluster.Host, comp component.Component) component.Location {
	switch source := comp.Source.(type) {
	case component.Self:
		return component.Location{Program: l.helioPath(), Digest: l.cache.Locate(comp).Digest}
	case component.Debian:
		return component.Location{Program: cmp.Or(host.Programs[comp.Name], "/"+source.Program)}
	}
	return component.HostCache.Locate(comp)
}

// unitPrefix starts the names of all the cluster's units. No cluster's name has a dot, so it matches no other's.
func (l Layout) unitPrefix() string { return "helio-" + l.cluster.Name + "." }

// Unit is the name of a member's unit.
func (l Layout) Unit(member string) string { return l.unitPrefix() + member + ".service" }

// UnitFile is the content of a service's unit.
func (l Layout) UnitFile(svc service.Service) []byte {
	site := svc.Site
	var after []string
	for _, member := range svc.After {
		after = append(after, l.Unit(member))
	}
	return service.Render(unitTemplate, map[string]any{
		"Cluster": l.cluster.Name, "Site": site, "After": strings.Join(after, " "), "StopSeconds": int(svc.StopTimeout.Seconds()),
		"Described": site.Path(describedFile), "Started": site.Path(startedFile), "Output": outputFile(site),
	})
}

// outputFile is where a JVM's output goes, so that the agent can ship what it prints as it dies.
// It is "" for the other services, whose output goes to the journal.
func outputFile(site service.Site) string {
	if site.Foreign == nil && (site.Service == "solr" || site.Service == "zookeeper") {
		return site.Path(service.OutputFile)
	}
	return ""
}

// FilesOf lists all that goes into a service's folder, in the order in which to write it.
func FilesOf(svc service.Service) []service.File {
	files := slices.Clone(svc.Files)
	if svc.Site.Foreign == nil {
		files = append(files, svc.ScriptFile())
	}
	return append(files, service.File{Name: describedFile, Content: []byte(svc.Fingerprint())})
}
