package main

import (
	"context"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/api"
	v1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"helioscope/e2e/stack"
	"helioscope/platform/component"
)

const (
	scrapeCores = 100
	// scrapesTaken is how many scrapes of each target are measured, after the first few.
	scrapesTaken, scrapesSkipped = 10, 3
	scrapeInterval               = 5 * time.Second
)

// runScrape reads what Prometheus itself measures of a node with many cores.
func (b *bench) runScrape() error {
	if err := b.runAll(fmt.Sprint("meta new meta --set prometheus.scrape_interval=", scrapeInterval), "zk new zk"); err != nil {
		return err
	}
	for i, version := range component.SolrVersions {
		if err := b.scrapeVersion(fmt.Sprint("wide", i), version); err != nil {
			return fmt.Errorf("on Solr %s: %w", version, err)
		}
	}
	_, err := b.home.Run("meta", "new", "meta", "--set", "prometheus.scrape_interval=")
	return err
}

func (b *bench) scrapeVersion(name, version string) error {
	for _, args := range [][]string{
		{"solr", "new", name, "--nodes", "1", "--meta", "meta", "--solr-version", version, "--heap", "1GiB"},
		{"collection", "create", name, "many", "--shards", fmt.Sprint(scrapeCores)},
	} {
		if _, err := b.home.Run(args...); err != nil {
			return err
		}
	}
	if err := stack.Poll(time.Minute, func() error {
		_, err := b.promQL(`count(helio_solr_index_bytes{cluster=%q}) == %d`, name, scrapeCores)
		return err
	}); err != nil {
		return err
	}
	time.Sleep((scrapesSkipped + scrapesTaken) * scrapeInterval)
	window := model.Duration(scrapesTaken * scrapeInterval)
	jobs, err := b.promQL(`sort_desc(scrape_samples_scraped{cluster=%q, job!="node"})`, name)
	if err != nil {
		return err
	}
	for _, job := range jobs {
		of := fmt.Sprintf(`scrape_duration_seconds{cluster=%q, job=%q}[%s]`, name, job.Metric["job"], window)
		median, err := b.promQL(`quantile_over_time(0.5, %s)`, of)
		if err != nil {
			return err
		}
		worst, err := b.promQL(`max_over_time(%s)`, of)
		if err != nil {
			return err
		}
		b.report(row{
			measure: fmt.Sprintf("Solr %s at %d cores, job `%s`", version, scrapeCores, job.Metric["job"]),
			ours:    fmt.Sprintf("%s series, median %.2f s, worst %.2f s", job.Value, median[0].Value, worst[0].Value),
			target:  "under 2 s", met: worst[0].Value < 2,
		})
	}
	all, err := b.promQL(`count({cluster=%q, job!="node"})`, name)
	if err != nil {
		return err
	}
	b.reportFigure(fmt.Sprintf("Solr %s at %d cores, series kept, recorded ones included", version, scrapeCores), "%s", all[0].Value)
	_, err = b.home.Run("destroy", name, "--yes")
	return err
}

// promQL fails if there is no result.
func (b *bench) promQL(format string, args ...any) (model.Vector, error) {
	client, err := api.NewClient(api.Config{Address: b.meta.Member("prometheus").URL()})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	query := fmt.Sprintf(format, args...)
	value, _, _, err := v1.NewAPI(client).Query(ctx, query, time.Now())
	vector, _ := value.(model.Vector)
	if len(vector) > 0 || err != nil {
		return vector, err
	}
	return nil, fmt.Errorf("%s gives nothing", query)
}
