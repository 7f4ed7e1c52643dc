// Package monitoring checks the metrics and the boards of a live Solr cluster. The same checks run on each version of Solr.
package monitoring

import (
	"strings"
	"testing"

	"helioscope/e2e/stack"
	"helioscope/platform/cluster"
)

// Subject is a Solr cluster that is attached to the demo's meta node.
type Subject struct {
	Demo    *stack.Demo
	Cluster *cluster.Cluster
}

// awaitClaims waits until each PromQL comparison holds. In a claim, OF stands for the matchers.
func (s Subject) awaitClaims(t *testing.T, matchers string, claims []string) {
	t.Helper()
	for _, claim := range claims {
		stack.Await(t, func() error { return s.Demo.HasNumber(t, strings.ReplaceAll(claim, "OF", matchers)) })
	}
}
