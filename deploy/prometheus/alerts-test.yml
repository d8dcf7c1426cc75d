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
            exp_annotations:
              summary: Table orders lags Kafka by 4m 30s.
              runbook: "docs/runbook.md#tapelaketablelagging"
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
            exp_annotations:
              summary: Prometheus gets no figures from `tapelake metrics`.
              runbook: "docs/runbook.md#tapelakemetricsmissing"

  - name: A missed day is named, and so is only the derived table that is past its target
    interval: 1m
    input_series:
      - series: tapelake_problem{check="unchecked",subject="2026-03-02"}
        values: 1x430
      - series: tapelake_derived_lag_seconds{table="bars"}
        values: 1000x430
      - series: tapelake_derived_lag_seconds{table="quotes"}
        values: 10x430
      - series: tapelake_derived_target_lag_seconds{table="bars"}
        values: 900x430
      - series: tapelake_derived_target_lag_seconds{table="quotes"}
        values: 900x430
      - series: tapelake_maintenance_last_look_timestamp_seconds{command="maintain"}
        values: 0x430
    alert_rule_test:
      - eval_time: 1h
        alertname: TapelakeDayUnchecked
        exp_alerts:
          - exp_labels: { severity: critical, check: unchecked, subject: "2026-03-02" }
            exp_annotations:
              summary: Closed day 2026-03-02 has not passed reconcile and surveil.
              runbook: "docs/runbook.md#tapelakedayunchecked"
      - eval_time: 1h
        alertname: TapelakeDerivedTableLate
        exp_alerts:
          - exp_labels: { severity: info, table: bars }
            exp_annotations:
              summary: Table bars is further behind than maintain.target-lag.
              runbook: "docs/runbook.md#tapelakederivedtablelate"
      - eval_time: 1h
        alertname: TapelakeMaintenanceIdle
      - eval_time: 7h
        alertname: TapelakeMaintenanceIdle
        exp_alerts:
          - exp_labels: { severity: warning, command: maintain }
            exp_annotations:
              summary: "`tapelake maintain` has not got to its end for 7h 0m 0s."
              runbook: "docs/runbook.md#tapelakemaintenanceidle"
