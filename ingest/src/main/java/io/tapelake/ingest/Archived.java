package io.tapelake.ingest;

import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Waits for the archive job on behalf of a load that has already ended. */
public final class Archived {
  private Archived() {}

  /**
   * Returns once the tables hold the records at these offsets.
   *
   * @param patience how long the archive job may go without a commit before this fails
   */
  public static void await(
      KafkaSettings kafka, Lake lake, Duration patience, Map<TopicPartition, Long> lastOffsets) {
    Arrivals arrivals = new Arrivals(kafka, lake, patience);
    arrivals.expect(lastOffsets);
    arrivals.await();
  }
}
