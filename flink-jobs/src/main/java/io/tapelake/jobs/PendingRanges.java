package io.tapelake.jobs;

import io.tapelake.tables.OffsetRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Offsets that are read but not committed: one unbroken range for each partition. */
final class PendingRanges {
  private final Map<TopicPartition, OffsetRange> ranges = new HashMap<>();

  void add(OffsetRange range) {
    ranges.merge(new TopicPartition(range.topic(), range.partition()), range, PendingRanges::join);
  }

  boolean isEmpty() {
    return ranges.isEmpty();
  }

  List<OffsetRange> take() {
    List<OffsetRange> taken = new ArrayList<>(ranges.values());
    ranges.clear();
    return taken;
  }

  private static OffsetRange join(OffsetRange first, OffsetRange second) {
    if (first.to() != second.from() || !first.topicId().equals(second.topicId())) {
      throw new IllegalStateException("Cannot follow " + first + " with " + second);
    }

    return new OffsetRange(
        first.topic(), first.topicId(), first.partition(), first.from(), second.to());
  }
}
