package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"helioscope/pipelines/enrich"
	"helioscope/pipelines/shape"
)

var commitStorm = rule{
	rank: 100, cause: "commit-storm", title: "Searchers open faster than they warm", find: findCommitStorm,
	explains: []string{"tiny-update-batches", "useless-cache", "slow-shard", "cpu-saturated", "disk-saturated", "gc-pressure"},
	alerts:   []string{"SolrCommitsTooFrequent", "SolrSearchersOverlapping", "SolrWarmupSlow", "SolrCacheHitRatioLow"},
}

// A core is in a storm while it opens several searchers a second, is nearly always warming one, or says that they overlap.
const (
	stormStep     = 10 * time.Second
	stormRate     = 1.5
	stormWarming  = 0.7
	shortestStorm = 2*stormStep - 1
	leastOverlaps = 3
)

func findCommitStorm(in *incident) (all []*Finding) {
	for collection, searchers := range in.of(enrich.Searcher, enrich.Overlapping).by(byCollection) {
		var stormy []period
		for _, own := range searchers.by(byCore) {
			stormy = append(stormy, stormsOf(own)...)
		}
		slices.SortFunc(stormy, func(a, b period) int { return a.from.Compare(b.from) })
		for _, when := range joinClose(stormy, aftermath) {
			all = append(all, in.describeStorm(collection, searchers.during(when)))
		}
	}
	return all
}

func isOverlap(l *line) bool { return l.Is == enrich.Overlapping }

func stormsOf(core lines) (storms []period) {
	opened := core.where(func(l *line) bool { return !isOverlap(l) })
	for _, burst := range core.where(isOverlap).bursts(time.Minute) {
		if len(burst) >= leastOverlaps && burst.period().length() >= time.Second {
			storms = append(storms, burst.period())
		}
	}
	if len(opened) == 0 {
		return storms
	}
	// A step must be long enough to have several of a sample's lines.
	length := stormStep * time.Duration(max(opened[0].Weight/2, 1))
	var steps []period
	for step, own := range opened.steps(length) {
		if own.count() >= stormRate*length.Seconds() && len(own) >= 8 {
			steps = append(steps, step)
		}
	}
	storms = append(storms, slices.DeleteFunc(joinClose(steps, 1), func(p period) bool { return p.length() < shortestStorm })...)
	for _, burst := range opened.where(func(l *line) bool { return warmupMS(l) >= 200 }).bursts(time.Minute) {
		p := burst.period()
		if len(burst) >= 5 && p.length() >= shortestStorm && burst[1:].sum(warmupMS) >= stormWarming*float64(p.length().Milliseconds()) {
			storms = append(storms, p)
		}
	}
	return storms
}

func commits(l *line) bool {
	params := l.Params()
	return shape.Param(params, "commit") == "true" || shape.Param(params, "softCommit") == "true" || strings.Contains(l.Message, "commit=}")
}

func (in *incident) describeStorm(collection string, all lines) *Finding {
	f := &Finding{Collection: collection, when: all.period(), Summary: fmt.Sprintf("The searchers of %s opened faster than they warmed.", collection)}
	opened := all.where(func(l *line) bool { return !isOverlap(l) })
	if len(opened) > 0 {
		core := opened.largest(1, byCore, lines.count)[0]
		f.Summary = fmt.Sprintf("A core of %s opened %.0f searchers a minute. Each one throws the caches away, and none lived long enough to use them.", collection, 60*core.rate())
		if core.rate() < stormRate {
			f.Summary = fmt.Sprintf("A core of %s was nearly always warming a searcher, as each commit came before the last one had finished.", collection)
		}
		longest := core.most(warmupMS)
		f.Evidence = append(f.Evidence, in.cite(longest, "%s opened %s in %s, which took up to %s to warm.", longest.Core, counted(core.count(), "searcher"), lasting(core.period().length()), millis(warmupMS(longest))))
	}
	overlaps := all.where(isOverlap)
	if len(overlaps) > 0 {
		f.Evidence = append(f.Evidence, in.cite(overlaps[0], "Solr gave %s that they overlap.", counted(overlaps.count(), "warning")))
	}
	f.Advice = "Make autoSoftCommit, and any commitWithin, several times as long as a warm-up, or lower the caches' autowarmCount."
	asked := in.of(enrich.Update).in(collection).during(f.when).where(commits)
	if asked.count() >= leastOverlaps {
		f.Evidence = append(f.Evidence, in.cite(asked[0], "Clients asked for %s.", counted(asked.count(), "commit")))
		f.Advice = "Stop clients from sending commit=true or softCommit=true, and leave it to autoSoftCommit. IgnoreCommitOptimizeUpdateProcessorFactory in the update chain enforces that."
	}
	return f
}
