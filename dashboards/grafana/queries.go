package grafana

import (
	"fmt"
	"strings"
	"time"

	"github.com/prometheus/common/model"
)

// Interpolator returns a function that fills in a query's variables as Grafana would.
func Interpolator(selection Selection, window Window) func(expr string) string {
	pairs := []string{
		"$__range", model.Duration(window.End.Sub(window.Start)).String(),
		"$__interval", model.Duration(window.Step).String(),
		"$__rate_interval", model.Duration(window.RateInterval).String(),
	}
	for _, name := range VariableNames {
		pairs = append(pairs, "$"+name, selection.pattern(name))
	}
	// It makes one pass, so a value that looks like a variable stays a value.
	return strings.NewReplacer(pairs...).Replace
}

// Query is PromQL that is ready to run.
type Query struct {
	// Board is a uid.
	Board string
	// Panel is a panel's title and the query's letter, or a variable's name after a $.
	Panel string
	Expr  string
}

// Queries lists what every panel and variable asks about one cluster over the last half hour, with 15 s between scrapes.
// Each returns numbers as an instant query, if the cluster has taken queries and updates in the last minute.
// The exception is a query for the worst series of the half hour, as those may be gone by its end.
func Queries(cluster string) []Query {
	end := time.Unix(0, 0)
	fill := Interpolator(Selection{"cluster": {cluster}}, NewWindow(end.Add(-30*time.Minute), end, 15*time.Second))
	var queries []Query
	for _, board := range Boards() {
		for _, variable := range board.Templating.List {
			selector, label, found := variable.Source()
			if found {
				// Series that lack the label offer no choice, so their group is dropped.
				expr := fmt.Sprintf(`count by (%s) (%s) unless on (%[1]s) vector(0)`, label, fill(selector))
				queries = append(queries, Query{board.UID, "$" + variable.Name, expr})
			}
		}
		for _, panel := range board.Panels {
			for _, target := range panel.Targets {
				queries = append(queries, Query{board.UID, fmt.Sprintf("%s (%s)", panel.Title, target.RefID), fill(target.Expr)})
			}
		}
	}
	return queries
}
