# Written by `make generate` from the runbooks.
groups:
  - name: helio-meta
    rules:
      - alert: CertificateExpiring
        expr: |
          min by (source, subject) (helio_certificate_expiry_timestamp_seconds) - time()
          < scalar(helio_threshold{name="certificate_left_warning"})
          >= scalar(helio_threshold{name="certificate_left_critical"})
        for: 5m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The certificate {{ $labels.subject }} is due for renewal"
          description: "It expires in {{ $value | humanizeDuration }}. It comes from {{ $labels.source }}."
          dashboard_url: "{{ $externalLabels.console }}/dashboards/helio-pipeline"
          runbook_url: "{{ $externalLabels.console }}/runbooks/CertificateExpiring"
          diagnose_url: "{{ $externalLabels.console }}/diagnose"
      - alert: CertificateExpiryImminent
        expr: |
          min by (source, subject) (helio_certificate_expiry_timestamp_seconds) - time()
          < scalar(helio_threshold{name="certificate_left_critical"})
        for: 5m
        keep_firing_for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The certificate {{ $labels.subject }} {{ if gt $value 0.0 }}is about to expire{{ else }}has expired{{ end }}"
          description: "Its time left is {{ $value | humanizeDuration }}. It comes from {{ $labels.source }}."
          dashboard_url: "{{ $externalLabels.console }}/dashboards/helio-pipeline"
          runbook_url: "{{ $externalLabels.console }}/runbooks/CertificateExpiryImminent"
          diagnose_url: "{{ $externalLabels.console }}/diagnose"
      - alert: MetaDiskFilling
        expr: |
          max by (host) (helio_meta_disk_used_bytes / (helio_meta_disk_used_bytes + helio_meta_disk_available_bytes))
          > scalar(helio_threshold{name="meta_disk_used"})
        for: 10m
        keep_firing_for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The meta node's data disk is filling"
          description: "It is {{ $value | humanizePercentage }} used. The store, the broker and Prometheus all stop when it is full."
          dashboard_url: "{{ $externalLabels.console }}/dashboards/helio-pipeline"
          runbook_url: "{{ $externalLabels.console }}/runbooks/MetaDiskFilling"
          diagnose_url: "{{ $externalLabels.console }}/diagnose"
      # It does not wait, as a disk can fill in seconds.
      - alert: MetaDiskFull
        expr: min by (host) (helio_meta_disk_available_bytes < helio_meta_disk_floor_bytes)
        keep_firing_for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The meta node's data disk is full, or nearly"
          description: "It has {{ $value | humanize }}B free. Logs, metrics and the other alerts stop as it fills."
          dashboard_url: "{{ $externalLabels.console }}/dashboards/helio-pipeline"
          runbook_url: "{{ $externalLabels.console }}/runbooks/MetaDiskFull"
          diagnose_url: "{{ $externalLabels.console }}/diagnose"
      - alert: MetaServiceDown
        expr: max by (host, job, instance) (up{job=~"alertmanager|cluster_exporter|indexer|rabbitmq"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The meta node's {{ $labels.job }} is down"
          description: "It has not answered at {{ $labels.instance }} for 2 minutes."
          dashboard_url: "{{ $externalLabels.console }}/dashboards/helio-pipeline"
          runbook_url: "{{ $externalLabels.console }}/runbooks/MetaServiceDown"
          diagnose_url: "{{ $externalLabels.console }}/diagnose"
      # The store replays its update log after a crash, which can take minutes.
      - alert: StoreDown
        expr: max by (host) (helio_store_up) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "The log store is down"
          description: "For 3 minutes it has not answered, or a shard has had no leader. Searches fail, and new logs wait in the broker."
          dashboard_url: "{{ $externalLabels.console }}/dashboards/helio-pipeline"
          runbook_url: "{{ $externalLabels.console }}/runbooks/StoreDown"
          diagnose_url: "{{ $externalLabels.console }}/diagnose"
      # Retention acts each minute, so a store that stays over its limit has nothing left that may be deleted.
      - alert: StoreOverLimit
        expr: max by (host) (helio_store_bytes / helio_store_limit_bytes) > 1
        for: 30m
        keep_firing_for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The log store is larger than store.max_size"
          description: "It is at {{ $value | humanizePercentage }} of that, and retention is not bringing it down."
          dashboard_url: "{{ $externalLabels.console }}/dashboards/helio-pipeline"
          runbook_url: "{{ $externalLabels.console }}/runbooks/StoreOverLimit"
          diagnose_url: "{{ $externalLabels.console }}/diagnose"
      - alert: StorePartDamaged
        expr: max by (host, part) (helio_store_part_damaged) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The part {{ $labels.part }} of the log store is damaged"
          description: "Searches lack its events. To go on without it, run: helio logs damaged {{ $labels.part }} --set-aside"
          dashboard_url: "{{ $externalLabels.console }}/dashboards/helio-pipeline"
          runbook_url: "{{ $externalLabels.console }}/runbooks/StorePartDamaged"
          diagnose_url: "{{ $externalLabels.console }}/diagnose"
