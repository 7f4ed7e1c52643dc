package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"helioscope/e2e/corpus"
	metanode "helioscope/meta-node"
)

const (
	searchers = 10
	// readingTime is how long a searcher looks at one view before asking for the next.
	readingTime = 3 * time.Second
	viewRounds  = 6
)

var (
	viewQueries = []string{
		"", corpus.RareWord, corpus.CommonWord, `"` + corpus.CommonPhrase + `"`,
		"level:ERROR", "qtime>500", "kind:query -is_shard:true", "Solr*Exception",
	}
	viewRanges = []time.Duration{15 * time.Minute, time.Hour, 6 * time.Hour, corpusSpan}
)

// setRange sets the time range of a request to the console.
func setRange(params url.Values, since time.Time, length time.Duration) {
	params.Set("since", since.UTC().Format(time.RFC3339))
	params.Set("until", since.Add(length).UTC().Format(time.RFC3339))
}

// openView asks for what the page does, and returns the milliseconds until it had the rows and the histogram.
func (b *bench) openView(ctx context.Context, random *rand.Rand, query string, length time.Duration) (float64, error) {
	since := b.start.Add(time.Duration(random.Int64N(int64(corpusSpan-length) + 1)))
	ask := func(route string, params url.Values) error {
		params.Set("q", query)
		setRange(params, since, length)
		return metanode.Console(b.meta).Get(ctx, "/api/v1/logs/"+route, params, new(struct{}))
	}
	started := time.Now()
	var first errgroup.Group
	first.Go(func() error { return ask("search", url.Values{"limit": {"200"}}) })
	first.Go(func() error { return ask("histogram", url.Values{}) })
	err := first.Wait()
	took := float64(time.Since(started).Microseconds()) / 1000
	return took, errors.Join(err, ask("values", url.Values{"field": {"level", "cluster", "node", "collection", "kind", "exception"}}))
}

func (b *bench) runConsole() error {
	if b.helio.queries == nil {
		return errors.New("it searches what the part helio has loaded, so run that too")
	}
	if err := b.timeViews(); err != nil {
		return err
	}
	return b.searchDuringIngest()
}

func (b *bench) timeViews() error {
	random := rand.New(rand.NewPCG(1, 0))
	var all, widest []float64
	// Round 0 warms up.
	for round := range viewRounds + 1 {
		for _, query := range viewQueries {
			for _, length := range viewRanges {
				took, err := b.openView(b.ctx, random, query, length)
				if err != nil {
					return err
				}
				if round > 0 {
					all = append(all, took)
				}
				if round > 0 && length == corpusSpan {
					widest = append(widest, took)
					log.Printf("%q over all: %.0f ms", query, took)
				}
			}
		}
	}
	b.report(row{
		measure: "first rows and histogram",
		ours:    percentiles(all),
		target:  "p95 at most 500 ms", met: quantile(all, 0.95) <= 500,
	})
	b.report(row{measure: "of those, over the whole corpus", ours: percentiles(widest)})
	return nil
}

func percentiles(milliseconds []float64) string {
	return fmt.Sprintf("p50 %.0f ms, p95 %.0f ms", quantile(milliseconds, 0.5), quantile(milliseconds, 0.95))
}

func (b *bench) searchDuringIngest() error {
	var (
		mutex  sync.Mutex
		waits  []float64
		people errgroup.Group
	)
	ctx, leave := context.WithCancel(b.ctx)
	defer leave()
	for person := range uint64(searchers) {
		people.Go(func() error {
			random := rand.New(rand.NewPCG(2, person))
			for time.Sleep(readingTime * time.Duration(person) / searchers); ; time.Sleep(readingTime) {
				took, err := b.openView(ctx, random, viewQueries[random.IntN(len(viewQueries))], viewRanges[random.IntN(len(viewRanges))])
				if errors.Is(ctx.Err(), context.Canceled) {
					return nil
				}
				if err != nil {
					return err
				}
				mutex.Lock()
				waits = append(waits, took)
				mutex.Unlock()
			}
		})
	}
	err := b.measureLatency("searched", "logged to searchable at 5,000 events a second, while 10 people search")
	leave()
	if err := errors.Join(err, people.Wait()); err != nil {
		return err
	}
	b.report(row{measure: fmt.Sprintf("first rows and histogram of their %d views", len(waits)), ours: percentiles(waits)})
	return nil
}
