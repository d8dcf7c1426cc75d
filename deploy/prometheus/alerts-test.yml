# promtool test rules alerts-test.yml
rule_files:
  - alerts.yml

tests:
  - name: Only the table that has passed its limit is named, with its lag
    interval: 1m
    input_series:
      - series: tapelake_healthy
        values: 0x5
      - series: tapelake_table_lag_seconds{table="orders"}
        values: 90+60x5
      - series: tapelake_table_lag_seconds{table="receipts"}
        values: 2x5
      - series: tapelake_problem{check="lag",subject="orders"}
        values: 1x5
    alert_rule_test:
      - eval_time: 1m
        alertname: TapelakeTableLagging
      - eval_time: 3m
        alertname: TapelakeTableLagging
        exp_alerts:
          - exp_labels: { severity: critical, table: orders }
            exp_annotations: { summary: Table orders lags Kafka by 4m 30s. }
      - eval_time: 3m
        alertname: TapelakeMetricsMissing

  - name: An exporter that has stopped is noticed
    interval: 1m
    input_series:
      - series: tapelake_healthy
        values: 1 1 stale
    alert_rule_test:
      - eval_time: 5m
        alertname: TapelakeMetricsMissing
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Prometheus gets no figures from `tapelake metrics`. }
