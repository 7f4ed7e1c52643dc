// Package alerts holds the rules that Prometheus evaluates, and the thresholds that they compare with.
package alerts

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	appender "helioscope/agents/log4j-appender"
	"helioscope/platform/service"
	"helioscope/platform/yamlfile"
)

//go:generate go run ./source
//go:generate go test . -run TestWithoutASiteFile -update

// embeddedRules has the default thresholds among its files.
//
//go:embed rules/*.yml
var embeddedRules embed.FS

//go:embed thresholds.yml.tmpl
var thresholdRulesTemplate string

// thresholdRulesFile is committed with the defaults in it, so that promtool can test the rules as they are.
const thresholdRulesFile = "rules/thresholds.yml"

// RuleFiles returns every rule file that Prometheus needs, by a path such as "rules/hosts.yml".
// The site's thresholds replace the defaults. Its file may be missing.
func RuleFiles(siteThresholdsPath string) (map[string][]byte, error) {
	site, err := readSiteFile(siteThresholdsPath)
	if err != nil {
		return nil, fmt.Errorf("could not read the alert thresholds: %w; make that a readable file, or remove it", err)
	}
	thresholds, err := loadThresholds(siteThresholdsPath, site)
	if err != nil {
		return nil, err
	}
	names, _ := fs.Glob(embeddedRules, "rules/*.yml") // Embedded files can always be listed and read.
	files := map[string][]byte{}
	for _, name := range names {
		files[name], _ = embeddedRules.ReadFile(name)
	}
	slow := thresholds.find("query_p99").Value
	files[thresholdRulesFile] = service.Render(thresholdRulesTemplate, map[string]any{
		"Thresholds":  thresholds,
		"FineBound":   appender.LatencyBounds.AtLeast(slow),
		"CoarseBound": appender.CoarseLatencyBounds.AtLeast(slow),
	})
	return files, nil
}

// readSiteFile reads just enough to tell that a file is too large.
func readSiteFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, yamlfile.MaxBytes+1))
}
