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
          runbook: "docs/runbook.md#tapelakemetricsmissing"

      - alert: TapelakeServiceUnwell
        expr: tapelake_service_healthy == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Service {{ $labels.service }} is unwell."
          runbook: "docs/runbook.md#tapelakeserviceunwell"

      - alert: TapelakeHealthUnknown
        expr: tapelake_problem{check="unknown"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The health of {{ $labels.subject }} cannot be read."
          runbook: "docs/runbook.md#tapelakehealthunknown"

      - alert: TapelakeTableLagging
        expr: >-
          tapelake_table_lag_seconds and on (job, instance, table)
          label_replace(tapelake_problem{check="lag"}, "table", "$1", "subject", "(.*)")
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Table {{ $labels.table }} lags Kafka by {{ $value | humanizeDuration }}."
          runbook: "docs/runbook.md#tapelaketablelagging"

      - alert: TapelakeRetentionRunningOut
        expr: >-
          tapelake_table_retention_left_seconds and on (job, instance, table)
          label_replace(tapelake_problem{check="retention"}, "table", "$1", "subject", "(.*)")
        labels:
          severity: critical
        annotations:
          summary: "Kafka may delete rows that table {{ $labels.table }} needs in {{ $value | humanizeDuration }}."
          runbook: "docs/runbook.md#tapelakeretentionrunningout"

      - alert: TapelakeRowsLost
        expr: tapelake_problem{check="lost"}
        labels:
          severity: critical
        annotations:
          summary: "Kafka no longer has what table {{ $labels.subject }} needs next."
          runbook: "docs/runbook.md#tapelakerowslost"

      - alert: TapelakeFeedSilent
        expr: tapelake_problem{check="silence"}
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Feed {{ $labels.subject }} is silent in market hours."
          runbook: "docs/runbook.md#tapelakefeedsilent"

      - alert: TapelakeFeedErrors
        expr: tapelake_problem{check="errors"}
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Too many of the messages of feed {{ $labels.subject }} are unreadable."
          runbook: "docs/runbook.md#tapelakefeederrors"

      - alert: TapelakeGapOpen
        expr: tapelake_problem{check="gap"}
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Channel {{ $labels.subject }} lacks messages."
          runbook: "docs/runbook.md#tapelakegapopen"

      - alert: TapelakeUnmapped
        expr: tapelake_problem{check="unmapped"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Recent orders have {{ $labels.subject }} that the reference data lacks."
          runbook: "docs/runbook.md#tapelakeunmapped"

      - alert: TapelakeDayUnchecked
        expr: tapelake_problem{check="unchecked"}
        labels:
          severity: critical
        annotations:
          summary: "Closed day {{ $labels.subject }} has not passed reconcile and surveil."
          runbook: "docs/runbook.md#tapelakedayunchecked"

      - alert: TapelakeTaskFailing
        expr: tapelake_problem{check="maintenance"}
        labels:
          severity: warning
        annotations:
          summary: "Maintenance task {{ $labels.subject }} keeps going wrong."
          runbook: "docs/runbook.md#tapelaketaskfailing"

      - alert: TapelakeDerivedTableStale
        expr: >-
          tapelake_derived_lag_seconds and on (job, instance, table)
          label_replace(tapelake_problem{check="stale"}, "table", "$1", "subject", "(.*)")
        labels:
          severity: warning
        annotations:
          summary: "Table {{ $labels.table }} is {{ $value | humanizeDuration }} behind."
          runbook: "docs/runbook.md#tapelakederivedtablestale"

      # These two warn sooner than `tapelake status` fails.
      - alert: TapelakeDerivedTableLate
        expr: tapelake_derived_lag_seconds > tapelake_derived_target_lag_seconds
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "Table {{ $labels.table }} is further behind than maintain.target-lag."
          runbook: "docs/runbook.md#tapelakederivedtablelate"

      - alert: TapelakeMaintenanceIdle
        expr: time() - tapelake_maintenance_last_look_timestamp_seconds > 6 * 3600
        labels:
          severity: warning
        annotations:
          summary: "`tapelake maintain` has not got to its end for {{ $value | humanizeDuration }}."
          runbook: "docs/runbook.md#tapelakemaintenanceidle"
