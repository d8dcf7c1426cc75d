package io.tapelake.ingest;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

/**
 * Holds a load back while its earlier rows wait for the archive job. Otherwise a long backfill
 * would fill Kafka's disks, and its rows could expire there. Not thread-safe.
 */
final class Lead {
  private static final Duration POLL = Duration.ofMillis(500);
  private static final int MARKS_WITHIN_THE_LIMIT = 10;

  /** What had been published at one time. */
  private record Mark(long nanos, Map<TopicPartition, Long> lastOffsets) {}

  private final Duration limit;
  private final Duration betweenMarks;
  private final Predicate<Map<TopicPartition, Long>> tablesLack;
  private final Consumer<String> warnings;
  private final LongSupplier clock;
  private final Deque<Mark> marks = new ArrayDeque<>();
  private boolean hasWarned;

  Lead(
      Duration limit,
      Predicate<Map<TopicPartition, Long>> tablesLack,
      Consumer<String> warnings,
      LongSupplier clock) {
    this.limit = limit;
    this.betweenMarks = limit.dividedBy(MARKS_WITHIN_THE_LIMIT);
    this.tablesLack = tablesLack;
    this.warnings = warnings;
    this.clock = clock;
  }

  /**
   * Returns once the tables have what was published more than the limit ago. It never gives up,
   * since the rest of a pipe could not be read again.
   */
  void keep(Supplier<Map<TopicPartition, Long>> published) {
    long now = clock.getAsLong();
    if (marks.isEmpty() || isOlder(marks.getLast(), betweenMarks, now)) {
      marks.add(new Mark(now, published.get()));
    }

    while (isOlder(marks.getFirst(), limit, now)) {
      await(marks.removeFirst());
    }
  }

  private void await(Mark mark) {
    while (tablesLack.test(mark.lastOffsets())) {
      if (!hasWarned) {
        this.hasWarned = true;
        warnings.accept(
            "The archive job is further behind than ingest.max-lag, so the load goes only as fast"
                + " as that job. If it stands still, run `tapelake status`.");
      }

      OutageWait.pause(POLL, "the archive job");
    }
  }

  private static boolean isOlder(Mark mark, Duration age, long now) {
    return Duration.ofNanos(now - mark.nanos()).compareTo(age) > 0;
  }
}
