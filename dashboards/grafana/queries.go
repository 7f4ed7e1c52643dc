package grafana

import (
	"strings"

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
