package io.tapelake.health;

import java.util.Locale;

/** A column of a report, and the metric that it becomes. */
public enum Figure {
  HEALTHY("healthy", "1 unless a problem names it"),
  STATE,
  ADDRESS,
  LOG,
  TRADING_DATE,
  POSITION("position", "The highest sequence number in Kafka, of the day last published"),
  COMPLETE_THROUGH(
      "complete_through_timestamp_seconds",
      "All that Kafka had committed before this time is in the table"),
  LAG_RECORDS("lag_records", "Kafka records with rows that wait for a table"),
  LAG_SECONDS("lag_seconds", "How long the oldest waiting record has waited"),
  LAST_COMMIT("last_commit_timestamp_seconds", "When the current snapshot was made"),
  COMMIT_LATENCY_SECONDS(
      "commit_latency_seconds", "How long the oldest row of the last append had waited"),
  RETENTION_LEFT_SECONDS(
      "retention_left_seconds", "The time until Kafka may delete a record that the table needs"),
  LAST_MESSAGE("last_message_timestamp_seconds", "When a message was last published"),
  LAST_EVENT("last_event_timestamp_seconds", "When an event was last published"),
  SILENT_SECONDS("silent_seconds", "The time without a message in the present market session"),
  MESSAGES("messages", "Messages received within the period looked at"),
  DEAD_LETTERS("dead_letters", "Unreadable messages within the period looked at"),
  ERROR_RATE("error_ratio", "The share of the messages that were unreadable"),
  MISSING("missing_messages", "Messages that the channel's open gaps lack"),
  NAMES("names", "Names in recent orders that the reference data lacks"),
  EXAMPLES,
  LAST_RUN("last_run_timestamp_seconds", "When the latest run with work to do began"),
  LAST_LOOK("last_look_timestamp_seconds", "When it last got to its end, with or without work"),
  UNCHECKED_DAYS("unchecked_days", "Closed days that have yet to pass reconcile and surveil"),
  DUE_SECONDS("due_seconds", "How long it has been due"),
  TIME_TRAVEL_FROM(
      "time_travel_from_timestamp_seconds", "The first time that FOR TIMESTAMP AS OF accepts"),
  SNAPSHOTS("snapshots", "The snapshots that the table keeps"),
  TARGET_LAG_SECONDS("target_lag_seconds", "How far the table may fall behind");

  final String metric;
  final String help;

  Figure() {
    this("", "");
  }

  Figure(String metric, String help) {
    this.metric = metric;
    this.help = help;
  }

  public String column() {
    return name().toLowerCase(Locale.ROOT);
  }
}
