package io.tapelake.queries.book;

/** How far into Kafka a past commit reached, for reading its rows out of a later snapshot. */
@FunctionalInterface
public interface KafkaLimit {
  /** The first offset of the partition that the commit did not cover. */
  long next(String topic, int partition);
}
