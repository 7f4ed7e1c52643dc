package main

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"strconv"
	"time"

	"helioscope/e2e/stack"
	"helioscope/platform/component"
	"helioscope/platform/disk"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/fleet"
)

//go:embed appender-off.xml
var appenderOff []byte

// runAppender compares a node's CPU for the same queries on two equal collections, one of which the appender does
// not see. Two nodes would differ by more than the appender does, as no two JVMs compile alike.
func (b *bench) runAppender() error {
	solr, err := b.startFleet()
	if err != nil {
		return err
	}
	// A real meta node is another machine. Indexing on these cores would slow the node in the "on" rounds alone.
	if err := b.home.StopMember("meta", "indexer-1"); err != nil {
		return err
	}
	pid := b.home.PID("fleet", "solr-1")
	for _, pace := range []struct {
		name            string
		gap             time.Duration
		queries, rounds int
	}{{"warm-up", 0, 8000, 4}, {"one client at full speed", 0, 1500, 21}, {"100 queries a second", 10 * time.Millisecond, 300, 10}} {
		cpu, own := map[string][]float64{}, -threadSeconds(pid, "helio")
		for round := range pace.rounds {
			for _, collection := range [][]string{{"on", "off"}, {"off", "on"}}[round%2] {
				before := cpuSeconds(pid)
				if _, err := b.query(solr, collection, uint64(round), pace.queries, pace.gap); err != nil {
					return err
				}
				// The appender's last batch belongs to this round.
				time.Sleep(300 * time.Millisecond)
				cpu[collection] = append(cpu[collection], (cpuSeconds(pid)-before)/float64(pace.queries)*1e6)
			}
		}
		if pace.name != "warm-up" {
			measure := "a node's CPU a query, appender on against off, " + pace.name
			b.reportRatio(measure, "µs", trimmedMean(cpu["on"]), trimmedMean(cpu["off"]), 1.05)
			own += threadSeconds(pid, "helio")
			b.reportFigure("of that, in the appender's own threads", "%.1f µs", own/float64(pace.rounds*pace.queries)*1e6)
		}
	}
	if err := b.runFrozenBroker(solr); err != nil {
		return err
	}
	if _, err := b.home.Run("start", "meta"); err != nil {
		return err
	}
	if err := stack.Poll(time.Minute, b.checkOnlyOnWasShipped); err != nil {
		return err
	}
	_, err = b.home.Run("destroy", "fleet", "--yes")
	return err
}

func (b *bench) checkOnlyOnWasShipped() error {
	for collection, shipped := range map[string]bool{"on": true, "off": false} {
		result, err := b.home.Run("logs", "search", "--count", "kind:query level:INFO collection:"+collection)
		if err != nil {
			return err
		}
		if (result.Stdout != "0\n") != shipped {
			return fmt.Errorf("the store has %s queries of %q", result.Stdout, collection)
		}
	}
	return nil
}

func (b *bench) startFleet() (*solrapi.Client, error) {
	off := b.home.MemberPath("fleet", "solr-1", "data/appender-off.xml")
	if err := disk.Write(off, appenderOff, 0o600); err != nil {
		return nil, err
	}
	solrProgram := component.Cache{Dir: b.home.Cache}.Locate(component.Solr(component.SolrVersions[0])).Program
	stock := filepath.Join(solrProgram, "../../server/resources/log4j2.xml")
	ours := b.home.MemberPath("fleet", "solr-1", "log4j2-helio.xml")
	option := fmt.Sprintf("solr.java_options=-Dlog4j.configurationFile=%s,%s,%s", stock, ours, off)
	for _, args := range [][]string{
		{"zk", "new", "zk"}, {"solr", "new", "fleet", "--nodes", "1", "--meta", "meta", "--set", option},
		{"collection", "create", "fleet", "on"}, {"collection", "create", "fleet", "off"},
	} {
		if _, err := b.home.Run(args...); err != nil {
			return nil, err
		}
	}
	c, err := b.home.Load("fleet")
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	documents := make([]map[string]any, 20_000)
	for i := range documents {
		documents[i] = map[string]any{
			"id": strconv.Itoa(i), "name_t": fmt.Sprintf("w%d w%d w%d", random.IntN(200), random.IntN(200), random.IntN(200)),
			"cat_s": fmt.Sprint("c", random.IntN(10)), "price_f": random.Float64() * 500,
		}
	}
	solr := fleet.Client(c)
	for _, collection := range []string{"on", "off"} {
		// One segment each: a query costs more for each segment, and the first collection would get more of them.
		if err := solr.Update(b.ctx, collection, url.Values{"optimize": {"true"}, "maxSegments": {"1"}}, documents); err != nil {
			return nil, err
		}
	}
	return solr, nil
}

// query returns how many milliseconds each query took.
func (b *bench) query(solr *solrapi.Client, collection string, seed uint64, count int, gap time.Duration) (took []float64, err error) {
	random, started := rand.New(rand.NewPCG(seed, 1)), time.Now()
	for i := range count {
		time.Sleep(time.Until(started.Add(time.Duration(i) * gap)))
		params := url.Values{
			"q":     {fmt.Sprintf("name_t:(w%d w%d)", random.IntN(200), random.IntN(200))},
			"fq":    {fmt.Sprintf("price_f:[0 TO %d]", 50*(1+random.IntN(10)))},
			"facet": {"true"}, "facet.field": {"cat_s"},
		}
		sent := time.Now()
		if err := solr.Do(b.ctx, solrapi.Request{Path: collection + "/select", Params: params}, nil); err != nil {
			return nil, err
		}
		took = append(took, time.Since(sent).Seconds()*1000)
	}
	return took, nil
}
