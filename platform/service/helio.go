package service

import (
	"time"

	"helioscope/platform/component"
)

// Helio describes a service that is helio itself: `helio serve SERVICE CONFIG`, with config written as JSON.
func Helio(site Site, config any) Service {
	file := File{Name: site.Service + ".json", Content: JSON(config), Secret: true}
	return Service{
		Site:         site,
		Components:   []component.Component{component.Helio},
		Files:        []File{file},
		Command:      []string{site.Locate(component.Helio).Program, "serve", site.Service, site.Path(file.Name)},
		StartTimeout: time.Minute,
		StopTimeout:  15 * time.Second,
	}
}

// HealthPath answers 200 when one of helio's HTTP services is ready.
const HealthPath = "/api/v1/health"

// HelioServer is Helio for a service that serves HTTP on its "http" port.
func HelioServer(site Site, config any) Service {
	svc := Helio(site, config)
	svc.URL, svc.Ready = site.URL(), Check{URL: site.URL() + HealthPath}
	return svc
}
