package lifecycle

import (
	"context"

	"helioscope/platform/cluster"
	"helioscope/provisioning/audit"
	"helioscope/provisioning/hostexec"
)

// DefaultProvider is going away.
//
// Deprecated: use cluster.Local, or a capability.
const DefaultProvider = cluster.Local

// Action is going away.
//
// Deprecated: use audit.Action.
type Action = audit.Action

// Operator is going away.
//
// Deprecated: use audit.Operator.
func Operator() string { return audit.Operator() }

// Act is going away.
//
// Deprecated: use m.Audit.Record.
func (m *Manager) Act(ctx context.Context, c *cluster.Cluster, action Action, change func() error) error {
	return m.Audit.Record(ctx, c, action, change)
}

// Select is going away.
//
// Deprecated: use m.Home.Select.
func (m *Manager) Select(names ...string) ([]*cluster.Cluster, error) { return m.Home.Select(names...) }

// Outcome is going away.
//
// Deprecated: use hostexec.Outcome.
type Outcome = hostexec.Outcome
