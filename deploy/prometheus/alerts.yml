# The thresholds are the status.* settings, so these rules agree with `tapelake status`, which
# gives the details of each alert.
groups:
  - name: tapelake
    rules:
      - alert: TapelakeMetricsMissing
        expr: absent(tapelake_healthy)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Prometheus gets no figures from `tapelake metrics`."

      - alert: TapelakeServiceUnwell
        expr: tapelake_service_healthy == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Service {{ $labels.service }} is unwell."

      - alert: TapelakeHealthUnknown
        expr: tapelake_problem{check="unknown"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The health of {{ $labels.subject }} cannot be read."

      - alert: TapelakeTableLagging
        expr: >-
          tapelake_table_lag_seconds and on (job, instance, table)
          label_replace(tapelake_problem{check="lag"}, "table", "$1", "subject", "(.*)")
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Table {{ $labels.table }} lags Kafka by {{ $value | humanizeDuration }}."

      - alert: TapelakeRetentionRunningOut
        expr: >-
          tapelake_table_retention_left_seconds and on (job, instance, table)
          label_replace(tapelake_problem{check="retention"}, "table", "$1", "subject", "(.*)")
        labels:
          severity: critical
        annotations:
          summary: "Kafka may delete rows that table {{ $labels.table }} needs in {{ $value | humanizeDuration }}."

      - alert: TapelakeRowsLost
        expr: tapelake_problem{check="lost"}
        labels:
          severity: critical
        annotations:
          summary: "Kafka no longer has what table {{ $labels.subject }} needs next."

      - alert: TapelakeFeedSilent
        expr: tapelake_problem{check="silence"}
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Feed {{ $labels.subject }} is silent in market hours."

      - alert: TapelakeFeedErrors
        expr: tapelake_problem{check="errors"}
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Too many of the messages of feed {{ $labels.subject }} are unreadable."

      - alert: TapelakeGapOpen
        expr: tapelake_problem{check="gap"}
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Channel {{ $labels.subject }} lacks messages."

      - alert: TapelakeUnmapped
        expr: tapelake_problem{check="unmapped"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Recent orders have {{ $labels.subject }} that the reference data lacks."

      - alert: TapelakeDayUnchecked
        expr: tapelake_problem{check="unchecked"}
        labels:
          severity: critical
        annotations:
          summary: "Closed day {{ $labels.subject }} has not passed reconcile and surveil."

      - alert: TapelakeTaskFailing
        expr: tapelake_problem{check="maintenance"}
        labels:
          severity: warning
        annotations:
          summary: "Maintenance task {{ $labels.subject }} keeps going wrong."

      - alert: TapelakeDerivedTableStale
        expr: >-
          tapelake_derived_lag_seconds and on (job, instance, table)
          label_replace(tapelake_problem{check="stale"}, "table", "$1", "subject", "(.*)")
        labels:
          severity: warning
        annotations:
          summary: "Table {{ $labels.table }} is {{ $value | humanizeDuration }} behind."

      # These two warn sooner than `tapelake status` fails.
      - alert: TapelakeDerivedTableLate
        expr: tapelake_derived_lag_seconds > tapelake_derived_target_lag_seconds
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "Table {{ $labels.table }} is further behind than maintain.target-lag."

      - alert: TapelakeMaintenanceIdle
        expr: time() - tapelake_maintenance_last_look_timestamp_seconds > 6 * 3600
        labels:
          severity: warning
        annotations:
          summary: "`tapelake maintain` has not got to its end for {{ $value | humanizeDuration }}."
