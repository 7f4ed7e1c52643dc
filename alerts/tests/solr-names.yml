# The end-to-end tests check each name against a live Solr 9 and 10. These are the cases that they cannot stage.
rule_files:
  - ../rules/solr-names.yml
evaluation_interval: 1m

tests:
  - name: a count that steps back as a searcher opens is no reset, and one that starts again is
    interval: 1m
    input_series:
      - { series: 'solr9_cache{core="a", cache="filterCache", figure="lookups"}', values: "1000 1100 1090 1200 5 105" }
      - { series: 'solr_core_indexsearcher_cache_lookups_total{core="b", cache="filterCache", result="hit"}', values: "600 700 690 800 5 55" }
      - { series: 'solr_core_indexsearcher_cache_lookups_total{core="b", cache="filterCache", result="miss"}', values: "400 400 400 400 0 50" }
    promql_expr_test:
      - expr: resets(helio_solr_cache_lookups_total[10m])
        eval_time: 5m
        exp_samples: [{ labels: '{core="a", cache="filterCache"}', value: 1 }, { labels: '{core="b", cache="filterCache"}', value: 1 }]
      - { expr: sum(helio_solr_cache_lookups_total), eval_time: 2m, exp_samples: [{ labels: "{}", value: 2200 }] }
      - { expr: sum(helio_solr_cache_lookups_total), eval_time: 5m, exp_samples: [{ labels: "{}", value: 210 }] }

  - name: Solr 10's first error counts, and a failed scrape is a gap and not a 0
    interval: 1m
    input_series:
      - { series: 'solr_core_segments{core="a"}', values: "1 1 1 stale 1" }
      - { series: 'solr_core_requests_errors_total{core="a", category="QUERY", internal="false", source="server"}', values: "_ _ 3 stale 3" }
      - { series: 'solr_core_requests_errors_total{core="a", category="QUERY", internal="true", source="server"}', values: "_ _ 9 stale 9" }
    promql_expr_test:
      - { expr: "sum(changes(helio_solr_request_errors_total[10m]))", eval_time: 4m, exp_samples: [{ labels: "{}", value: 1 }] }
      - { expr: sum(helio_solr_request_errors_total), eval_time: 4m, exp_samples: [{ labels: "{}", value: 3 }] }

  - name: replies are counted where the hook runs, and Solr's own counters elsewhere
    interval: 1m
    input_series:
      - { series: 'helio_appender_replies_total{node="hooked", core="a", kind="query", outcome="ok"}', values: "100x2" }
      - { series: 'helio_appender_replies_total{node="hooked", core="a", kind="query", outcome="client"}', values: "20x2" }
      - { series: 'solr9_query{node="hooked", core="a", figure="requests"}', values: "150x2" }
      - { series: 'solr9_query{node="hooked", core="a", figure="clientErrors"}', values: "0x2" }
      - { series: 'solr9_query{node="nine", core="b", figure="requests"}', values: "9x2" }
      - { series: 'solr_core_requests_total{node="ten", core="c", category="QUERY"}', values: "10x2" }
      - { series: 'up{node="ten", job="solr10"}', values: "1x2" }
      - { series: 'up{node="ten", job="solr"}', values: "0x2" }
    promql_expr_test:
      - expr: sum by (node) (helio_solr_requests_total)
        eval_time: 2m
        exp_samples: [{ labels: '{node="hooked"}', value: 120 }, { labels: '{node="nine"}', value: 9 }, { labels: '{node="ten"}', value: 10 }]
      - { expr: sum(helio_solr_request_errors_total), eval_time: 2m, exp_samples: [{ labels: "{}", value: 20 }] }

  - name: Solr 10's own counter does not stand in while the hook's scrape fails, but does once the hook is gone
    interval: 1m
    input_series:
      - { series: 'helio_appender_replies_total{node="n", core="a", kind="query", outcome="ok"}', values: "100 100 stale _x19 100 stale" }
      - { series: 'up{node="n", job="solr"}', values: "1 1 0x19 1x5" }
      - { series: 'up{node="n", job="solr10"}', values: "1x27" }
      - { series: 'solr_core_requests_total{node="n", core="a", category="QUERY"}', values: "900x27" }
    promql_expr_test:
      - { expr: "max(max_over_time(helio_solr_requests_total[1h]))", eval_time: 22m, exp_samples: [{ labels: "{}", value: 100 }] }
      - { expr: sum(helio_solr_requests_total), eval_time: 25m, exp_samples: [{ labels: "{}", value: 900 }] }
