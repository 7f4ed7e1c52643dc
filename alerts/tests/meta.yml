rule_files: [../rules/thresholds.yml, ../rules/meta.yml]
evaluation_interval: 1m

tests:
  - name: MetaServiceDown fires
    interval: 1m
    input_series:
      - { series: 'up{cluster="meta", host="m", job="rabbitmq", instance="m:15692"}', values: "0x3" }
    alert_rule_test:
      - { alertname: MetaServiceDown, eval_time: 1m }
      - alertname: MetaServiceDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { host: m, job: rabbitmq, instance: "m:15692", severity: critical }
            exp_annotations:
              summary: The meta node's rabbitmq is down
              description: It has not answered at m:15692 for 2 minutes.
              runbook_url: /runbooks/MetaServiceDown
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: MetaServiceDown fires for each of the others
    interval: 1m
    input_series:
      - { series: 'up{job="alertmanager"}', values: "0x3" }
      - { series: 'up{job="cluster_exporter"}', values: "0x3" }
      - { series: 'up{job="indexer"}', values: "0x3" }
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="MetaServiceDown", alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{job="alertmanager"}', value: 1 }
          - { labels: '{job="cluster_exporter"}', value: 1 }
          - { labels: '{job="indexer"}', value: 1 }

  - name: MetaServiceDown stays quiet for a restart, and for the fleet's exporters
    interval: 1m
    input_series:
      - { series: 'up{job="indexer"}', values: "1 0 0 1x2" }
      - { series: 'up{job="solr"}', values: "0x5" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="MetaServiceDown", alertstate="firing"}[1d])', eval_time: 5m }

  - name: StoreDown fires
    interval: 1m
    input_series:
      - { series: 'helio_store_up{host="m"}', values: "0x4" }
    alert_rule_test:
      - { alertname: StoreDown, eval_time: 2m }
      - alertname: StoreDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { host: m, severity: critical }
            exp_annotations:
              summary: The log store is down
              description: For 3 minutes it has not answered, or a shard has had no leader. Searches fail, and new logs wait in the broker.
              runbook_url: /runbooks/StoreDown
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: StoreDown stays quiet for a restart
    interval: 1m
    input_series:
      - { series: 'helio_store_up', values: "1 0x2 1x3" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="StoreDown", alertstate="firing"}[1d])', eval_time: 7m }

  - name: StoreOverLimit fires
    interval: 1m
    input_series:
      - { series: 'helio_store_bytes{host="m"}', values: "120x31" }
      - { series: 'helio_store_limit_bytes{host="m"}', values: "100x31" }
    alert_rule_test:
      - { alertname: StoreOverLimit, eval_time: 29m }
      - alertname: StoreOverLimit
        eval_time: 31m
        exp_alerts:
          - exp_labels: { host: m, severity: warning }
            exp_annotations:
              summary: The log store is larger than store.max_size
              description: It is at 120% of that, and retention is not bringing it down.
              runbook_url: /runbooks/StoreOverLimit
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: StoreOverLimit stays quiet while retention keeps up
    interval: 1m
    input_series:
      - { series: 'helio_store_bytes', values: "105x3 99x31" }
      - { series: 'helio_store_limit_bytes', values: "100x35" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="StoreOverLimit", alertstate="firing"}[1d])', eval_time: 35m }

  - name: MetaDiskFilling fires
    interval: 1m
    input_series:
      - { series: 'helio_meta_disk_used_bytes{host="m"}', values: "82x12" }
      - { series: 'helio_meta_disk_available_bytes{host="m"}', values: "18x12" }
    alert_rule_test:
      - { alertname: MetaDiskFilling, eval_time: 9m }
      - alertname: MetaDiskFilling
        eval_time: 12m
        exp_alerts:
          - exp_labels: { host: m, severity: warning }
            exp_annotations:
              summary: The meta node's data disk is filling
              description: It is 82% used. The store, the broker and Prometheus all stop when it is full.
              runbook_url: /runbooks/MetaDiskFilling
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: MetaDiskFilling stays quiet at 79%
    interval: 1m
    input_series:
      - { series: 'helio_meta_disk_used_bytes', values: "79x12" }
      - { series: 'helio_meta_disk_available_bytes', values: "21x12" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="MetaDiskFilling", alertstate="firing"}[1d])', eval_time: 12m }

  - name: CertificateExpiring fires with 8 days left
    interval: 1m
    input_series:
      - { series: 'helio_certificate_expiry_timestamp_seconds{source="store.ca_file", subject="CN=ca"}', values: "691800x10" }
    alert_rule_test:
      - { alertname: CertificateExpiring, eval_time: 4m }
      - alertname: CertificateExpiring
        eval_time: 10m
        exp_alerts:
          - exp_labels: { source: store.ca_file, subject: "CN=ca", severity: warning }
            exp_annotations:
              summary: The certificate CN=ca is due for renewal
              description: It expires in 8d 0h 0m 0s. It comes from store.ca_file.
              runbook_url: /runbooks/CertificateExpiring
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: CertificateExpiring fires with 29 days left
    interval: 1m
    input_series:
      - { series: 'helio_certificate_expiry_timestamp_seconds{subject="a"}', values: "2505600x10" }
    promql_expr_test:
      - expr: count by (subject) (ALERTS{alertname="CertificateExpiring", alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - { labels: '{subject="a"}', value: 1 }

  - name: CertificateExpiring stays quiet with 31 days left, and once the page has taken over
    interval: 1m
    input_series:
      - { series: 'helio_certificate_expiry_timestamp_seconds{subject="far"}', values: "2678400x10" }
      - { series: 'helio_certificate_expiry_timestamp_seconds{subject="near"}', values: "518400x10" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="CertificateExpiring", alertstate="firing"}[1d])', eval_time: 10m }

  - name: CertificateExpiryImminent fires with 6 days left
    interval: 1m
    input_series:
      - { series: 'helio_certificate_expiry_timestamp_seconds{source="store.ca_file", subject="CN=ca"}', values: "519000x10" }
    alert_rule_test:
      - { alertname: CertificateExpiryImminent, eval_time: 4m }
      - alertname: CertificateExpiryImminent
        eval_time: 10m
        exp_alerts:
          - exp_labels: { source: store.ca_file, subject: "CN=ca", severity: critical }
            exp_annotations:
              summary: The certificate CN=ca is about to expire
              description: Its time left is 6d 0h 0m 0s. It comes from store.ca_file.
              runbook_url: /runbooks/CertificateExpiryImminent
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: CertificateExpiryImminent goes on after the expiry
    interval: 1m
    input_series:
      - { series: 'helio_certificate_expiry_timestamp_seconds{source="store.ca_file", subject="CN=ca"}', values: "0x10" }
    alert_rule_test:
      - alertname: CertificateExpiryImminent
        eval_time: 10m
        exp_alerts:
          - exp_labels: { source: store.ca_file, subject: "CN=ca", severity: critical }
            exp_annotations:
              summary: The certificate CN=ca has expired
              description: Its time left is -10m 0s. It comes from store.ca_file.
              runbook_url: /runbooks/CertificateExpiryImminent
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: CertificateExpiryImminent stays quiet with 8 days left
    interval: 1m
    input_series:
      - { series: 'helio_certificate_expiry_timestamp_seconds', values: "691200x10" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="CertificateExpiryImminent", alertstate="firing"}[1d])', eval_time: 10m }

  - name: MetaDiskFull fires at the first sample under the floor
    interval: 1m
    input_series:
      - { series: 'helio_meta_disk_available_bytes{host="m"}', values: "9000000000 400000000" }
      - { series: 'helio_meta_disk_floor_bytes{host="m"}', values: "500000000x1" }
    alert_rule_test:
      - alertname: MetaDiskFull
        eval_time: 1m
        exp_alerts:
          - exp_labels: { host: m, severity: critical }
            exp_annotations:
              summary: The meta node's data disk is full, or nearly
              description: It has 400MB free. Logs, metrics and the other alerts stop as it fills.
              runbook_url: /runbooks/MetaDiskFull
              dashboard_url: /dashboards/helio-pipeline
              diagnose_url: /diagnose

  - name: MetaDiskFull stays quiet at the floor
    interval: 1m
    input_series:
      - { series: 'helio_meta_disk_available_bytes{host="m"}', values: "500000000x5" }
      - { series: 'helio_meta_disk_floor_bytes{host="m"}', values: "500000000x5" }
    promql_expr_test:
      - { expr: 'last_over_time(ALERTS{alertname="MetaDiskFull", alertstate="firing"}[1d])', eval_time: 5m }
