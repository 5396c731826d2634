# For `promtool test rules`. Each alert fires for the sick, and not for the healthy.
rule_files: [../prometheus/alerts.yml]
evaluation_interval: 5m

tests:
  - interval: 5m
    input_series:
      - {series: 'up{job="krigd", instance="sick"}', values: 0x9}
      - {series: 'up{job="krigd", instance="well"}', values: 1x9}
      - {series: 'krigd_store_failures_total{instance="sick"}', values: 0+1x9}
      - {series: 'krigd_store_failures_total{instance="well"}', values: 3x9}
      - {series: 'krigd_store_size_bytes{instance="sick"}', values: 1e9x9}
      - {series: 'krigd_store_size_bytes{instance="well"}', values: 1e6x9}
      - {series: 'krigd_store_free_bytes{instance="sick"}', values: 1e9x9}
      - {series: 'krigd_store_free_bytes{instance="well"}', values: 1e9x9}
      - {series: 'krigd_http_requests_total{instance="sick", code="503"}', values: 0+9x9}
      - {series: 'krigd_http_requests_total{instance="well", code="429"}', values: 0+9x9}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="KrigdDown", instance="sick"}', value: 1}
          - {labels: '{alertname="KrigdCannotStore", instance="sick"}', value: 1}
          - {labels: '{alertname="KrigdDiskLow", instance="sick"}', value: 1}
          - {labels: '{alertname="KrigdOverloaded", instance="sick"}', value: 1}

  - interval: 5m
    input_series:
      - {series: 'krigd_study_trials{study="sick", status="failed"}', values: 0+1x300}
      - {series: 'krigd_study_trials{study="sick", status="completed"}', values: 7x300}
      - {series: 'krigd_study_trials{study="sick", status="pending"}', values: 1x300}
      - {series: 'krigd_study_last_tell_timestamp_seconds{study="sick"}', values: 0x300}
      - {series: 'krigd_study_paused{study="sick"}', values: 0x300}
      - {series: 'krigd_study_trials{study="well", status="failed"}', values: 0+1x300}
      - {series: 'krigd_study_trials{study="well", status="completed"}', values: 0+1x300}
      - {series: 'krigd_study_trials{study="done", status="pending"}', values: 0x300}
      - {series: 'krigd_study_last_tell_timestamp_seconds{study="done"}', values: 0x300}
      - {series: 'krigd_study_paused{study="done"}', values: 0x300}
    promql_expr_test:
      - expr: count by (alertname, study) (ALERTS{alertstate="firing"})
        eval_time: 25h
        exp_samples:
          - {labels: '{alertname="KrigdTrialsFailing", study="sick"}', value: 1}
          - {labels: '{alertname="KrigdStudyStalled", study="sick"}', value: 1}
