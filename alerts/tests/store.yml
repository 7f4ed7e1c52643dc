rule_files: [../rules/thresholds.yml, ../rules/meta.yml]
evaluation_interval: 1m

tests:
  - name: StorePartDamaged fires
    interval: 1m
    input_series:
      - { series: 'helio_store_part_damaged{host="m", part="logs_20260131"}', values: "1x3" }
    alert_rule_test:
      - { alertname: StorePartDamaged, eval_time: 1m }
      - alertname: StorePartDamaged
        eval_time: 2m
        exp_alerts:
          - exp_labels: { host: m, part: logs_20260131, severity: warning }
            exp_annotations:
              summary: The part logs_20260131 of the log store is damaged
              description: "Searches lack its events. To go on without it, run: helio logs damaged logs_20260131 --set-aside"
              runbook_url: /runbooks/StorePartDamaged
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: StorePartDamaged stays quiet for a part that loads at the second try
    interval: 1m
    input_series:
      - { series: 'helio_store_part_damaged{host="m", part="logs_20260131"}', values: "1 1 stale" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="StorePartDamaged", alertstate="firing"}[1d])', eval_time: 7m }
