package cli

import (
	"testing"

	"github.com/spf13/cobra"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
)

func implements[Interface any](runner service.Runner) bool {
	_, ok := runner.(Interface)
	return ok
}

// The lifecycle finds what a runner can do by type assertions, so a method that drifts from its interface would compile.
func TestEachRunnerCanDoWhatItsClustersAreSaidToHave(t *testing.T) {
	t.Setenv("HELIO_HOME", t.TempDir())
	t.Setenv("HELIO_CACHE", t.TempDir())
	m, err := newManager(&cobra.Command{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	for provider, newRunner := range m.Providers {
		c := &cluster.Cluster{Name: "a", Provider: provider}
		runner := newRunner(c)
		for name, pair := range map[string]struct {
			implemented bool
			capability  cluster.Capability
		}{
			"Writer":      {implements[service.Writer](runner), cluster.FileAccess},
			"Shell":       {implements[service.Shell](runner), cluster.FileAccess},
			"Observer":    {implements[service.Observer](runner), cluster.FileAccess},
			"Supervisor":  {implements[service.Supervisor](runner), cluster.ProcessControl},
			"Hosted":      {implements[service.Hosted](runner), cluster.SSHAccess},
			"SharedPorts": {implements[service.SharedPorts](runner), cluster.LocalProcesses},
		} {
			if pair.implemented != c.Has(pair.capability) {
				t.Errorf("%s: its runner implements %s: %t, which its capabilities contradict", provider, name, pair.implemented)
			}
		}
	}
}
