package monitoring

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"helioscope/dashboards/grafana"
	"helioscope/e2e/stack"
)

// CheckEveryPanel runs each panel's query, which must give a number. Call CheckKnownWork first, as some panels show only what that
// provokes. Queries with filters, and updates, must be going on in the cluster.
func (s Subject) CheckEveryPanel(t *testing.T) {
	queries := grafana.Queries(s.Cluster.Name)
	t.Logf("%d queries", len(queries))
	if s.Demo.HasNumber(t, `helio_solr_requests_total{cluster="no such"}`) == nil || len(queries) < 100 {
		t.Fatal("this check cannot fail")
	}
	stack.Await(t, func() error {
		var failures []error
		queries = slices.DeleteFunc(queries, func(query grafana.Query) bool {
			if strings.Contains(query.Expr, `"culprit"`) {
				query.Expr = "last_over_time((" + query.Expr + ")[30m:15s])"
			}
			err := s.Demo.HasNumber(t, query.Expr)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s, %s: %w", query.Board, query.Panel, err))
			}
			return err == nil
		})
		return errors.Join(failures...)
	})
}
