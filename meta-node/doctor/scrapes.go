package doctor

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"helioscope/platform/httpapi"
)

type target struct {
	Labels            map[string]string
	Health, LastError string
}

// checkScrapes asks Prometheus how its last scrape of each of the cluster's exporters went.
func checkScrapes(ctx context.Context, p *patient) (findings []Finding) {
	if p.meta == nil {
		return nil
	}
	targets, err := p.scrapedTargets(ctx)
	if err != nil {
		return []Finding{unchecked(p.meta.Name, err)}
	}
	if len(targets) == 0 {
		return []Finding{found(Failed, p.meta.Name, "run `helio start "+p.meta.Name+"`", "Prometheus knows no exporter of %s", p.Name)}
	}
	for _, t := range targets {
		if t.Health != "up" {
			findings = append(findings, found(Failed, t.Labels["instance"], "start that exporter, or open its port to the meta node",
				"Prometheus cannot scrape it (job %s): %.300s", t.Labels["job"], t.LastError))
		}
	}
	if findings == nil {
		return []Finding{fine(p.meta.Name, "Prometheus scrapes all %d exporters", len(targets))}
	}
	return findings
}

// scrapedTargets waits until each target has been tried, as one that has just been attached has not.
func (p *patient) scrapedTargets(ctx context.Context) ([]target, error) {
	for deadline := time.Now().Add(45 * time.Second); ; time.Sleep(time.Second) {
		var reply struct {
			Data struct{ ActiveTargets []target }
		}
		if err := p.askPrometheus(ctx, "/api/v1/targets", url.Values{"state": {"active"}}, &reply); err != nil {
			return nil, err
		}
		var own []target
		tried := true
		for _, t := range reply.Data.ActiveTargets {
			if t.Labels["cluster"] == p.Name {
				own, tried = append(own, t), tried && t.Health != "unknown"
			}
		}
		if tried && own != nil || time.Now().After(deadline) {
			return own, nil
		}
	}
}

func (p *patient) askPrometheus(ctx context.Context, path string, params url.Values, reply any) error {
	// A frozen Prometheus takes the connection and never answers.
	ctx, cancel := context.WithTimeout(ctx, dialPatience)
	defer cancel()
	return httpapi.Client{
		Name: "the Prometheus of " + p.meta.Name, URL: p.meta.Member("prometheus").URL(),
		Transport: &http.Transport{DialContext: p.meta.Dial, DisableKeepAlives: true},
	}.Get(ctx, path, params, reply)
}
