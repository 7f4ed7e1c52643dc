package main

import "github.com/grafana/grafana-foundation-sdk/go/dashboard"

// steps colours a value: base, and then each step's colour from its value up.
func steps(base string, above ...dashboard.Threshold) *dashboard.ThresholdsConfigBuilder {
	all := append([]dashboard.Threshold{{Color: base}}, above...)
	return dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).Steps(all)
}

func from(value float64, colour string) dashboard.Threshold {
	return dashboard.Threshold{Value: &value, Color: colour}
}

// warnFrom and badFrom leave a healthy figure without a colour, so that the others stand out.
func warnFrom(value float64) *dashboard.ThresholdsConfigBuilder {
	return steps("text", from(value, "orange"))
}

func badFrom(value float64) *dashboard.ThresholdsConfigBuilder {
	return steps("text", from(value, "red"))
}
