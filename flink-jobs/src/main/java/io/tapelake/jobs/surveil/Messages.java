package io.tapelake.jobs.surveil;

/** What the job's operators send each other. They are public for Flink's serializer alone. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost.
final class Messages {
  private Messages() {}

  /** Part of a data file, as Iceberg's JSON of a scan task. */
  public record Part(boolean orders, String task) {}

  /** Events, as a {@link Packer} leaves them. */
  public record Pack(String[] texts, byte[] rows) {}

  /** Some of a symbol's events of one of the {@link Spans}, which are counted from 1970. */
  public record Span(String symbol, long span, Pack events) {}

  /** A version of an alert, under the thresholds at this index. */
  public record Raised(int thresholds, Pack row) {}
}
