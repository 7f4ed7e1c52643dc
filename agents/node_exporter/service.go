// Package nodeexporter runs Prometheus's node_exporter on a host.
package nodeexporter

import (
	_ "embed"
	"time"

	"helioscope/platform/component"
	"helioscope/platform/service"
)

//go:embed web.yml.tmpl
var webTemplate string

// Ports are the ports that the exporter gets if they are free.
var Ports = map[string]int{"http": 9100}

// Naming the collectors gives the same series whichever build is on PATH: Debian's turns on others.
var collectors = []string{
	"cpu", "diskstats", "filefd", "filesystem", "loadavg", "meminfo", "netdev", "pressure", "stat", "time", "timex", "uname", "vmstat",
}

// Describe returns the exporter's service.
func Describe(site service.Site, guard service.Guard) service.Service {
	command := []string{
		site.Locate(component.NodeExporter).Program, "--web.listen-address=" + site.Listen("http"), "--collector.disable-defaults",
	}
	for _, name := range collectors {
		command = append(command, "--collector."+name)
	}
	if site.InContainer {
		// All volumes are on one disk, which the container's own volume reports. The engine also mounts that disk under
		// /etc and /sbin, where it would be counted again.
		command = append(command, "--collector.filesystem.mount-points-exclude=^/(dev|proc|sys|etc|sbin|usr|tmp)($|/)")
	}
	var files []service.File
	if guard.On() {
		command = append(command, "--web.config.file="+site.Path("web.yml"))
		files = []service.File{
			{Name: "web.yml", Content: service.Render(webTemplate, guard), Secret: true},
			{Name: "tls.pem", Content: []byte(guard.TLS.Certificate + guard.TLS.Key), Secret: true},
		}
	}
	return guard.Wrap(service.Service{
		Site:         site,
		Components:   []component.Component{component.NodeExporter},
		Files:        files,
		Command:      command,
		StartTimeout: time.Minute,
		StopTimeout:  10 * time.Second,
	}, "/")
}
