package lifecycle

import (
	"errors"
	"testing"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// laidOut has only the methods that every runner has, as the runner of a bundle does.
type laidOut struct{ service.Runner }

// written can also write and observe, as the runner of containers can.
type written struct {
	service.Runner
	service.Writer
	service.Observer
}

func (m *machine) defineOn(provider string, limit func(memoryRunner) service.Runner) *cluster.Cluster {
	m.Providers[provider] = func(c *cluster.Cluster) service.Runner { return limit(memoryRunner{m, c.Name + "/"}) }
	c := m.Draft(cluster.Cluster{Name: "s", Role: cluster.Solr, Provider: provider, Nodes: 1, Hosts: []cluster.Host{{Name: "h"}}})
	m.expect(m.Record(m.t.Context(), c), "", "")
	return c
}

func TestTheSiteRunsTheServicesOfABundle(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		c := m.defineOn(cluster.ByBundle, func(r memoryRunner) service.Runner { return laidOut{r} })
		m.expect(m.Start(t.Context(), c), "", "")
		status, err := m.Status(t.Context(), c)
		if err != nil || !status.Healthy() || status.Services[0].PID != 0 {
			t.Errorf("got %+v, %v", status, err)
		}
		m.expect(m.Restart(t.Context(), c), "restart it with the site's own tools", "")
		m.expect(m.Stop(t.Context(), c), "", "")
		m.expect(m.Destroy(t.Context(), c), "", "")
		if _, err := m.Home.Load("s"); !errors.Is(err, cluster.ErrNotFound) {
			t.Errorf("after the destroy: %v", err)
		}
	})
}

func TestContainersAreLeftToTheirEngine(t *testing.T) {
	onMachine(t, func(t *testing.T, m *machine) {
		c := m.defineOn(cluster.InContainers, func(r memoryRunner) service.Runner { return written{r, r, r} })
		m.processes["s/n1"] = service.Process{Started: true, Hidden: true}
		const refusal = "s: its services are containers; use `docker compose up`"
		m.expect(m.Write(t.Context(), c), "", "")
		m.expect(m.Start(t.Context(), c), refusal, "")
		m.expect(m.Restart(t.Context(), c, "n1"), refusal, "")
		m.expect(m.Stop(t.Context(), c), refusal, "")
		m.expect(m.Destroy(t.Context(), c), refusal, "")
		// The refused restart must not be remembered as an unfinished one.
		status, err := m.Status(t.Context(), c)
		if err != nil || !status.Healthy() || status.Warnings != nil {
			t.Errorf("got %+v, %v", status, err)
		}
	})
}
