# Rendered from thresholds.yaml, and overwritten.
groups:
  - name: helio-thresholds
    rules:
      - { record: helio_threshold, labels: { name: clock_skew }, expr: vector(2) }
      - { record: helio_threshold, labels: { name: cpu_busy }, expr: vector(0.85) }
      - { record: helio_threshold, labels: { name: disk_busy }, expr: vector(0.9) }
      - { record: helio_threshold, labels: { name: disk_latency }, expr: vector(0.02) }
      - { record: helio_threshold, labels: { name: index_cached }, expr: vector(0.8) }
      - { record: helio_threshold, labels: { name: major_faults_floor }, expr: vector(50) }
      - { record: helio_threshold, labels: { name: disk_used_warning }, expr: vector(0.85) }
      - { record: helio_threshold, labels: { name: disk_used_critical }, expr: vector(0.95) }
      - { record: helio_threshold, labels: { name: disk_growth_floor }, expr: vector(0.6) }
      - { record: helio_threshold, labels: { name: disk_full_within }, expr: vector(86400) }
      - { record: helio_threshold, labels: { name: gc_paused }, expr: vector(0.1) }
      - { record: helio_threshold, labels: { name: heap_after_gc }, expr: vector(0.85) }
      - { record: helio_threshold, labels: { name: restarts_per_hour }, expr: vector(3) }
      - { record: helio_threshold, labels: { name: query_p99 }, expr: vector(3) }
      - { record: helio_threshold, labels: { name: queries_floor }, expr: vector(1) }
      - { record: helio_threshold, labels: { name: server_errors }, expr: vector(0.05) }
      - { record: helio_threshold, labels: { name: client_errors }, expr: vector(0.25) }
      - { record: helio_threshold, labels: { name: requests_floor }, expr: vector(0.1) }
      - { record: helio_threshold, labels: { name: filter_cache_hits }, expr: vector(0.6) }
      - { record: helio_threshold, labels: { name: query_result_cache_hits }, expr: vector(0.05) }
      - { record: helio_threshold, labels: { name: document_cache_hits }, expr: vector(0) }
      - { record: helio_threshold, labels: { name: cache_lookups_floor }, expr: vector(20) }
      - { record: helio_threshold, labels: { name: evictions_per_insert }, expr: vector(0.25) }
      - { record: helio_threshold, labels: { name: evictions_per_lookup }, expr: vector(0.1) }
      - { record: helio_threshold, labels: { name: warmup }, expr: vector(10) }
      - { record: helio_threshold, labels: { name: commits_per_minute }, expr: vector(90) }
      - { record: helio_threshold, labels: { name: spool_used }, expr: vector(0.5) }
      - { record: helio_threshold, labels: { name: queued_messages }, expr: vector(5000) }
      - { record: helio_threshold, labels: { name: pipeline_lag }, expr: vector(120) }
      - { record: helio_threshold, labels: { name: certificate_left_warning }, expr: vector(2.592e+06) }
      - { record: helio_threshold, labels: { name: certificate_left_critical }, expr: vector(604800) }
      - { record: helio_threshold, labels: { name: meta_disk_used }, expr: vector(0.8) }
      # The bucket of the latency histogram that query_p99 falls in. PromQL cannot compare a label with a number.
      - { record: helio_slow_query_bound, labels: { bounds: fine, le: "3" }, expr: vector(1) }
      - { record: helio_slow_query_bound, labels: { bounds: coarse, le: "5" }, expr: vector(1) }
