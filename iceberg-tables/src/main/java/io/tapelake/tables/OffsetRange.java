package io.tapelake.tables;

import java.io.Serializable;

/**
 * The offsets of one Kafka partition from {@code from} up to but not including {@code to}.
 *
 * @param topicId tells the topic from an earlier or later one of the same name
 */
public record OffsetRange(String topic, String topicId, int partition, long from, long to)
    implements Serializable {

  public OffsetRange {
    if (partition < 0 || from < 0 || to < from) {
      throw new IllegalArgumentException(
          "Cannot make a range of " + topic + "-" + partition + " from " + from + " to " + to);
    }
  }
}
