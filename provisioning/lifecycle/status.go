package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

// State is how a service is doing.
type State string

// The states.
const (
	// Up is running and ready.
	Up State = "up"
	// Starting is running and not ready, whether for the first time or again.
	Starting State = "starting"
	// Failing has exited and waits to be started again, or runs and will never be ready.
	Failing State = "failing"
	Stopped State = "stopped"
	// Unreachable is on a host that helio cannot ask.
	Unreachable State = "unreachable"
)

// ClusterStatus is one entry of `helio status --json`.
type ClusterStatus struct {
	Name      string          `json:"name"`
	Role      cluster.Role    `json:"role"`
	Provider  string          `json:"provider"`
	ZooKeeper string          `json:"zookeeper,omitempty"`
	Meta      string          `json:"meta,omitempty"`
	Services  []ServiceStatus `json:"services"`
	// Warnings are what the operator should mend, though the services may all be up.
	Warnings []string `json:"warnings,omitempty"`
	// Problems make it unhealthy, though the services may all be up. Manager.Status does not ask a meta node for its own.
	Problems []string `json:"problems,omitempty"`
}

// ServiceStatus is one member of a cluster.
type ServiceStatus struct {
	Name     string `json:"name"`
	Instance string `json:"instance"`
	Host     string `json:"host"`
	State    State  `json:"state"`
	PID      int    `json:"pid"`
	URL      string `json:"url"`
	Dir      string `json:"dir"`
	// Login says how to log in, and holds no secret.
	Login string `json:"login,omitempty"`
	// Outdated says that `helio start` would restart it.
	Outdated bool `json:"outdated,omitempty"`
	// Unsupervised says that nothing would restart it, until `helio start` has run.
	Unsupervised bool `json:"unsupervised,omitempty"`
	// Detail says why a running service is not up.
	Detail string `json:"detail,omitempty"`
}

// Up counts the services that are up.
func (s ClusterStatus) Up() int {
	up := 0
	for _, svc := range s.Services {
		if svc.State == Up {
			up++
		}
	}
	return up
}

// Status asks each service of a cluster whether it is ready.
func (m *Manager) Status(ctx context.Context, c *cluster.Cluster) (ClusterStatus, error) {
	status := ClusterStatus{Name: c.Name, Role: c.Role, Provider: c.Provider, ZooKeeper: c.ZooKeeper, Meta: c.Meta}
	runner, err := m.runner(c)
	if err != nil {
		return status, err
	}
	described, err := m.describe(c, runner)
	services := appliedOf(described)
	if err != nil {
		services = m.lastApplied(c)
		if services == nil {
			return status, err
		}
		status.Warnings = append(status.Warnings, "it keeps the settings of its last start, as the present ones are refused: "+err.Error())
	}
	if c.Remote() && len(c.Members) == 0 {
		status.Warnings = append(status.Warnings, fmt.Sprintf("its creation has not finished; run `helio %s new %s` again", c.Role.Command(), c.Name))
	}
	warning := m.unfinishedRestart(c)
	if warning != "" {
		status.Warnings = append(status.Warnings, warning)
	}
	status.Services = make([]ServiceStatus, len(services))
	for _, svc := range services {
		status.Warnings = append(status.Warnings, svc.Warnings...)
	}
	err = together(services, func(i int, svc applied) (err error) {
		svc.Ready = checkFrom(c, runner, svc.Member, svc.Ready)
		status.Services[i], err = statusOf(ctx, runner, svc)
		if err != nil && c.Remote() {
			status.Services[i].State, status.Services[i].Detail = Unreachable, err.Error()
			return nil
		}
		return err
	})
	if slices.ContainsFunc(status.Services, func(svc ServiceStatus) bool { return svc.Unsupervised }) {
		problem := fmt.Sprintf("its supervisord has died, so nothing restarts a service that exits; `helio start %s` mends that", c.Name)
		status.Problems = append(status.Problems, problem)
	}
	return status, cmp.Or(ctx.Err(), err)
}

func statusOf(ctx context.Context, runner service.Runner, svc applied) (ServiceStatus, error) {
	process, err := runner.Process(ctx, svc.Member)
	entry := ServiceStatus{
		Name: svc.Member.Service, Instance: svc.Member.Name, Host: svc.Member.Host, State: Up, PID: process.PID, URL: svc.URL, Dir: svc.Dir, Login: svc.Login,
	}
	entry.Outdated = process.Fingerprint != "" && svc.Fingerprint != "" && process.Fingerprint != svc.Fingerprint
	entry.Unsupervised = process.Unsupervised
	switch {
	case !process.Started:
		entry.State = Stopped
	case process.PID == 0:
		entry.State, entry.Detail = Failing, "it has exited; see "+runner.Output(svc.Member)
	default:
		if err := svc.Ready.Run(ctx); errors.Is(err, service.ErrHopeless) {
			entry.State, entry.Detail = Failing, err.Error()+"; `helio start` restarts it"
		} else if err != nil {
			entry.State, entry.Detail = Starting, err.Error()
		}
	}
	return entry, err
}
