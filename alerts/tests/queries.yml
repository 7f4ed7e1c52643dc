rule_files: [../rules/thresholds.yml, ../rules/queries.yml]
evaluation_interval: 1m

tests:
  - name: SolrServerErrorsHigh fires for failing updates that healthy queries outnumber
    interval: 1m
    input_series:
      - { series: 'helio_solr_requests_total{cluster="c", collection="p", kind="update"}', values: "0+10x10" }
      - { series: 'helio_solr_request_errors_total{cluster="c", collection="p", kind="update", source="server"}', values: "0+2x10" }
      - { series: 'helio_solr_requests_total{cluster="c", collection="p", kind="query"}', values: "0+6000x10" }
      - { series: 'helio_solr_request_errors_total{cluster="c", collection="p", kind="query", source="server"}', values: "0x10" }
      - { series: 'helio_cluster_info{cluster="c", ensemble="zk"}', values: "1x10" }
    alert_rule_test:
      - { alertname: SolrServerErrorsHigh, eval_time: 5m }
      - alertname: SolrServerErrorsHigh
        eval_time: 10m
        exp_alerts:
          - exp_labels: { cluster: c, collection: p, ensemble: zk, kind: update, severity: critical, symptom: "true" }
            exp_annotations:
              summary: Solr is failing update requests to p in c
              description: 20% of them end in a server error.
              runbook_url: /runbooks/SolrServerErrorsHigh
              dashboard_url: /dashboards/helio-queries?var-cluster=c&var-collection=p
              diagnose_url: /diagnose?cluster=c

  - name: SolrServerErrorsHigh fires while the ensemble is unknown
    interval: 1m
    input_series:
      - { series: 'helio_solr_requests_total{cluster="c", collection="p", kind="query"}', values: "0+100x10" }
      - { series: 'helio_solr_request_errors_total{cluster="c", collection="p", kind="query", source="server"}', values: "0+6x10" }
    promql_expr_test:
      - expr: count by (collection) (ALERTS{alertname="SolrServerErrorsHigh", alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - { labels: '{collection="p"}', value: 1 }

  - name: SolrServerErrorsHigh stays quiet at 4%, for clients' errors, a trickle, no traffic, one burst, and a restart
    interval: 1m
    input_series:
      - { series: 'helio_solr_requests_total{collection="under"}', values: "0+100x15" }
      - { series: 'helio_solr_request_errors_total{collection="under", source="server"}', values: "0+4x15" }
      - { series: 'helio_solr_requests_total{collection="clients"}', values: "0+100x15" }
      - { series: 'helio_solr_request_errors_total{collection="clients", source="client"}', values: "0+90x15" }
      - { series: 'helio_solr_requests_total{collection="trickle"}', values: "0+5x15" }
      - { series: 'helio_solr_request_errors_total{collection="trickle", source="server"}', values: "0+5x15" }
      - { series: 'helio_solr_requests_total{collection="idle"}', values: "9x15" }
      - { series: 'helio_solr_request_errors_total{collection="idle", source="server"}', values: "9x15" }
      - { series: 'helio_solr_requests_total{collection="burst"}', values: "0+100x15" }
      - { series: 'helio_solr_request_errors_total{collection="burst", source="server"}', values: "0x5 100 200 300x8" }
      - { series: 'helio_solr_requests_total{collection="restart"}', values: "9000+100x5 0+100x9" }
      - { series: 'helio_solr_request_errors_total{collection="restart", source="server"}', values: "900x5 0x9" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="SolrServerErrorsHigh", alertstate="firing"}[1d])', eval_time: 15m }

  - name: SolrClientErrorsHigh fires
    interval: 1m
    input_series:
      - { series: 'helio_solr_requests_total{cluster="c", collection="p", kind="query"}', values: "0+100x20" }
      - { series: 'helio_solr_request_errors_total{cluster="c", collection="p", kind="query", source="client"}', values: "0+30x20" }
    alert_rule_test:
      - { alertname: SolrClientErrorsHigh, eval_time: 15m }
      - alertname: SolrClientErrorsHigh
        eval_time: 20m
        exp_alerts:
          - exp_labels: { cluster: c, collection: p, kind: query, severity: warning }
            exp_annotations:
              summary: Solr is refusing query requests to p in c
              description: 30% of them get a 4xx, as bad, conflicting or too many.
              runbook_url: /runbooks/SolrClientErrorsHigh
              dashboard_url: /dashboards/helio-queries?var-cluster=c&var-collection=p
              diagnose_url: /diagnose?cluster=c

  - name: SolrClientErrorsHigh stays quiet at 24%, and for the server's errors
    interval: 1m
    input_series:
      - { series: 'helio_solr_requests_total{collection="under"}', values: "0+100x20" }
      - { series: 'helio_solr_request_errors_total{collection="under", source="client"}', values: "0+24x20" }
      - { series: 'helio_solr_requests_total{collection="server"}', values: "0+100x20" }
      - { series: 'helio_solr_request_errors_total{collection="server", source="server"}', values: "0+90x20" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="SolrClientErrorsHigh", alertstate="firing"}[1d])', eval_time: 20m }

  - name: SolrQueriesSlow fires
    interval: 1m
    input_series:
      - { series: 'helio_solr_request_duration_seconds_bucket{cluster="c", collection="p", kind="query", le="3"}', values: "0+97x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{cluster="c", collection="p", kind="query", le="5"}', values: "0+100x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{cluster="c", collection="p", kind="query", le="+Inf"}', values: "0+100x15" }
      - { series: 'helio_solr_request_duration_seconds_count{cluster="c", collection="p", kind="query"}', values: "0+100x15" }
    alert_rule_test:
      - { alertname: SolrQueriesSlow, eval_time: 10m }
      - alertname: SolrQueriesSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: { cluster: c, collection: p, severity: warning }
            exp_annotations:
              summary: Queries of p in c are slow
              description: At least 3% of them take longer than 3s.
              runbook_url: /runbooks/SolrQueriesSlow
              dashboard_url: /dashboards/helio-queries?var-cluster=c&var-collection=p
              diagnose_url: /diagnose?cluster=c

  - name: SolrQueriesSlow stays quiet for 2.1 s with either jar, under 1% above, few queries or none, and for slow updates
    interval: 1m
    input_series:
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="coarse", kind="query", le="2"}', values: "0+0x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="coarse", kind="query", le="5"}', values: "0+400x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="coarse", kind="query", le="+Inf"}', values: "0+400x15" }
      - { series: 'helio_solr_request_duration_seconds_count{collection="coarse", kind="query"}', values: "0+400x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="under", kind="query", le="3"}', values: "0+397x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="under", kind="query", le="5"}', values: "0+400x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="under", kind="query", le="+Inf"}', values: "0+400x15" }
      - { series: 'helio_solr_request_duration_seconds_count{collection="under", kind="query"}', values: "0+400x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="few", kind="query", le="3"}', values: "0+0x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="few", kind="query", le="5"}', values: "0+55x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="few", kind="query", le="+Inf"}', values: "0+55x15" }
      - { series: 'helio_solr_request_duration_seconds_count{collection="few", kind="query"}', values: "0+55x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="none", kind="query", le="3"}', values: "0+0x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="none", kind="query", le="5"}', values: "0+0x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="none", kind="query", le="+Inf"}', values: "0+0x15" }
      - { series: 'helio_solr_request_duration_seconds_count{collection="none", kind="query"}', values: "0+0x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="bulk", kind="update", le="3"}', values: "0+0x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="bulk", kind="update", le="5"}', values: "0+600x15" }
      - { series: 'helio_solr_request_duration_seconds_bucket{collection="bulk", kind="update", le="+Inf"}', values: "0+600x15" }
      - { series: 'helio_solr_request_duration_seconds_count{collection="bulk", kind="update"}', values: "0+600x15" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="SolrQueriesSlow", alertstate="firing"}[1d])', eval_time: 15m }
