package diagnose

import (
	"fmt"
	"testing"
)

func TestFilterCacheThrash(t *testing.T) {
	filtered := func(s *scene, filter string) {
		s.searcher(50, 10)
		s.every(100, 200, 0.5, func(at float64) { s.query(at, "q=*:*&fq="+fmt.Sprintf(filter, at), 20) })
	}
	warm := func(s *scene) { s.every(110, 260, 8, func(at float64) { s.searcher(at, 7000) }) }
	churn := func(s *scene) {
		s.steady(cacheLookups, 50)
		s.metric(cacheInserts, 1, 100, 220, 45)
		s.metric(cacheEvictions, 0, 100, 220, 40)
	}
	tell(t,
		story{"warm-ups grow", func(s *scene) { filtered(s, "price:[%g+TO+*]"); warm(s) }, "filter-cache-thrash",
			[]string{"fq=price:[? TO *]", "cache=false", "against 10 ms before"}},
		story{"the cache evicts", func(s *scene) { filtered(s, "price:[%g+TO+*]"); churn(s) }, "filter-cache-thrash",
			[]string{"evicted 40 entries a second", "Symptoms"}},
		story{"it does no harm", func(s *scene) { filtered(s, "price:[%g+TO+*]") }, "", nil},
		story{"it is not cached", func(s *scene) { filtered(s, "{!cache%%3Dfalse}price:[%g+TO+*]"); warm(s) }, "commit-storm",
			[]string{"nearly always warming"}},
		story{"no filter is to blame", churn, "useless-cache", []string{"The filterCache of books answered 0%"}},
		story{"a full cache that hits", func(s *scene) { churn(s); s.steady(cacheHits, 30) }, "", nil},
	)
}

func TestCommitStorm(t *testing.T) {
	tell(t,
		story{"a commit with each document", func(s *scene) {
			s.every(100, 160, 0.1, func(at float64) { s.update(at, "commit=true", "add=[1], commit=", 30); s.searcher(at, 0) })
		}, "commit-storm", []string{"Clients asked for 600 commits", "one document each"}},
		story{"Solr's warnings", func(s *scene) {
			s.every(100, 160, 10, func(at float64) { s.log(at, "a", "SolrCore", "PERFORMANCE WARNING: Overlapping onDeckSearchers=2") })
		}, "commit-storm", []string{"6 warnings"}},
		story{"a soft commit each second", func(s *scene) { s.every(0, sceneSeconds, 1, func(at float64) { s.searcher(at, 40) }) }, "",
			nil},
		story{"slow warm-ups far apart", func(s *scene) { s.every(0, sceneSeconds, 50, func(at float64) { s.searcher(at, 9000) }) }, "",
			nil},
	)
}

func TestExpensiveQuery(t *testing.T) {
	sent := func(params string, took int) func(*scene) {
		return func(s *scene) { s.every(100, 160, 2, func(at float64) { s.query(at, params, took) }) }
	}
	const cause = "expensive-query"
	tell(t,
		story{"deep paging", sent("q=*:*&start=90000", 900), cause,
			[]string{"deep paging (start=90000)", "/select q=*:* start=?", "cursorMark"}},
		story{"deep pages among first ones", func(s *scene) {
			sent("q=*:*&start=90000", 900)(s)
			s.every(100, 160, 0.1, func(at float64) { s.query(at, "q=*:*&start=10", 3) })
		}, cause, nil},
		story{"huge rows", sent("q=a&rows=500000", 900), cause, []string{"rows=500000"}},
		story{"it slows the others now and then", func(s *scene) {
			s.every(100, 300, 2, func(at float64) { s.query(at, "q=a&rows=500000", 9000) })
			s.slow(120, 139.9, 300)
			s.slow(200, 229.9, 200)
		}, cause, []string{"For 50 s in 2 spells, a quarter of the queries of books took 200 ms or more"}},
		story{"a leading wildcard", sent("q=title:*ing", 900), cause, []string{"leading wildcard"}},
		story{"a facet of all values", sent("q=a&facet.field=user&facet.limit=-1", 900), cause, []string{"facet.limit=-1"}},
		story{"a facet on many values", sent("q=a&facet.field=user", 900), cause, []string{"a facet on user"}},
		story{"a filter that scans", sent("q=a&fq=isbn:1", 900), cause, []string{"a filter on isbn"}},
		story{"a filter that quick queries have too", sent("q=a&fq=cat:1", 900), "", nil},
		story{"a function could be the cost", sent("q=a&fq=isbn:1&sort=geodist()+asc", 900), "", nil},
		story{"all documents are no wildcard", sent("q=*:*&fq=cat:[*+TO+5]", 900), "", nil},
		story{"deep paging that is quick", sent("q=*:*&start=90000", 30), "", nil},
		story{"everything is slow", func(s *scene) { s.slow(0, sceneSeconds, 800); sent("q=*:*&start=90000", 900)(s) }, "", nil},
	)
}

func TestSlowShard(t *testing.T) {
	slow := func(hits int, nodes ...string) func(*scene) {
		return func(s *scene) {
			for _, node := range nodes {
				s.every(100, 160, 0.2, func(at float64) { s.shard(at, node, 400, hits) })
			}
		}
	}
	tell(t,
		story{"one replica", slow(100, "b"), "slow-shard", []string{"wait for core_b on b:8983_solr", "400 ms or more, against 2 ms"}},
		story{"a large shard", slow(90_000, "b"), "slow-shard", []string{"SPLITSHARD"}},
		story{"all of them", slow(100, "a", "b"), "", nil},
		story{"one that has just started", func(s *scene) { s.silenceB(-1, 95); s.start(90, "b"); slow(100, "b")(s) }, "", nil},
	)
}

func TestClientErrors(t *testing.T) {
	tell(t,
		story{"a burst", func(s *scene) {
			s.every(100, 130, 0.1, func(at float64) { s.refuse(at, "undefined field author") })
			s.every(100, 130, 0.3, func(at float64) { s.refuse(at, fmt.Sprintf("Invalid Number: '%g'", at)) })
		}, "client-errors", []string{"refused 400 requests", "75%: undefined field author", "25%: Invalid Number"}},
		story{"a steady few", func(s *scene) {
			s.every(0, sceneSeconds, 2, func(at float64) { s.refuse(at, "undefined field author") })
		}, "", nil},
	)
}

func TestTinyUpdateBatches(t *testing.T) {
	sent := func(added string, step float64) func(*scene) {
		return func(s *scene) { s.every(100, 400, step, func(at float64) { s.update(at, "", added, 3) }) }
	}
	tell(t,
		story{"many", sent("add=[a (123)]", 0.05), "tiny-update-batches", []string{"20 updates a second"}},
		story{"a trickle", sent("add=[a (123)]", 1), "", nil},
		story{"batches", sent("add=[a (123), b (124), ... (500 adds)]", 0.05), "", nil},
	)
}
