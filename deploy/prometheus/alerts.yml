groups:
  - name: krigd
    rules:
      - alert: KrigdDown
        expr: up{job="krigd"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer, so workers will run out of trials."

      - alert: KrigdCannotStore
        expr: increase(krigd_store_failures_total[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails to write its database. Check the disk."

      - alert: KrigdDiskLow
        expr: krigd_store_free_bytes < 2 * krigd_store_size_bytes + 256 * 2^20
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has little room left for its database and a backup."

      - alert: KrigdOverloaded
        expr: sum by (instance) (rate(krigd_http_requests_total{code="503"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps turning requests away. Give it threads or memory."

      - alert: KrigdTrialsFailing
        expr: |
          delta(krigd_study_trials{status="failed"}[6h]) >= 5
          and ignoring (status) delta(krigd_study_trials{status="completed"}[6h]) == 0
        labels: {severity: warning}
        annotations:
          summary: "For six hours, every trial of {{ $labels.study }} has failed."

      # Set the day here to a few times your longest evaluation.
      - alert: KrigdStudyStalled
        expr: |
          time() - krigd_study_last_tell_timestamp_seconds > 24 * 3600
          and ignoring (status) krigd_study_trials{status="pending"} > 0
          and krigd_study_paused == 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.study }} has pending trials, but no result for a day."
