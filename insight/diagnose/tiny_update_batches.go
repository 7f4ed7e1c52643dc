package diagnose

import (
	"fmt"
	"regexp"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/platform/render"
)

var tinyUpdateBatches = rule{rank: 160, cause: "tiny-update-batches", title: "Documents are sent one at a time", find: findTinyUpdateBatches}

// A few single documents a second cost nothing.
const (
	leastSingleRate  = 5
	leastSingles     = 100
	leastSingleShare = 0.9
)

var oneDocument = regexp.MustCompile(`[{,]add=\[[^,\]]*\]`)

func findTinyUpdateBatches(in *incident) (all []*Finding) {
	for collection, updates := range in.of(enrich.Update).by(byCollection) {
		for _, singles := range updates.where(func(l *line) bool { return oneDocument.MatchString(l.Message) }).bursts(2 * time.Second) {
			when := singles.period()
			share := singles.count() / updates.during(when).count()
			if singles.count() < leastSingles || len(singles) < 20 || singles.rate() < leastSingleRate || share < leastSingleShare {
				continue
			}
			all = append(all, &Finding{
				Collection: collection, when: when,
				Summary:  fmt.Sprintf("Clients sent %s %.0f updates a second with one document each.", collection, singles.rate()),
				Evidence: []Fact{in.cite(singles[0], "%s in %s, %s of all, had one document.", counted(singles.count(), "update"), lasting(when.length()), render.Percent(share))},
				Advice:   "Send 100 to 1,000 documents in a request. Each request pays for a round trip to every replica and a write to the log, so even ten make indexing several times as fast.",
			})
		}
	}
	return all
}
