package io.tapelake.jobs.surveil;

/** What the job's operators send each other. They are public for Flink's serializer alone. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost.
final class Messages {
  private Messages() {}

  /** Part of a data file, as Iceberg's JSON of a scan task. */
  public record Part(boolean orders, String task) {}

  /** An event of the day. */
  public record Row(String symbol, long tsNs, String channel, byte[] event) {}

  /** A version of an alert, under the thresholds at this index. */
  public record Raised(int thresholds, byte[] row) {}
}
