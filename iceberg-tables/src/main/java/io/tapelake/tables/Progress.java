package io.tapelake.tables;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.events.TapelakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** How far into Kafka a table reaches: it holds every row before these offsets. Immutable. */
public final class Progress {
  /** In each snapshot's summary, and as a table property for when all of those have expired. */
  public static final String OFFSETS = "tapelake.offsets";

  /** A table property: the sequence number of the snapshot that the offsets property is from. */
  static final String OFFSETS_SEQUENCE = "tapelake.offsets-sequence";

  /** Two table properties, between whose offsets Kafka has no rows. */
  static final String QUIET_FROM = "tapelake.quiet-from";

  static final String QUIET_TO = "tapelake.quiet-to";

  private record Topic(String id, List<Long> next) {}

  private final Map<String, Topic> topics;

  private Progress(Map<String, Topic> topics) {
    this.topics = topics;
  }

  /** The progress of the table as it was last loaded or refreshed. */
  public static Progress of(Table table) {
    return committed(SnapshotUtil.currentAncestors(table), table.properties())
        .pastQuiet(table.properties());
  }

  /** The first offset of the partition that the table does not cover. */
  public long next(String topic, int partition) {
    Topic known = topics.get(topic);
    return known == null || partition >= known.next().size() ? 0 : known.next().get(partition);
  }

  /** The id that the topic had when the table read from it, or null if it never has. */
  public @Nullable String topicId(String topic) {
    Topic known = topics.get(topic);
    return known == null ? null : known.id();
  }

  /** Refuses to go on with other topics, which know nothing of what was loaded through these. */
  public void requireOnly(List<String> names) {
    for (String topic : topics.keySet()) {
      if (!names.contains(topic)) {
        throw new TapelakeException(
            "Cannot use the topics "
                + names
                + ": their table is filled from "
                + topic
                + ". Set the topic prefix back.");
      }
    }
  }

  /**
   * Refuses to go on with a topic that has been deleted and made again.
   *
   * @param ids gives the id that a topic has now
   */
  public void requireSameIds(UnaryOperator<String> ids) {
    for (String topic : topics.keySet()) {
      requireSameId(topic, ids.apply(topic));
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Progress progress && topics.equals(progress.topics);
  }

  @Override
  public int hashCode() {
    return topics.hashCode();
  }

  /** The stored form: {@code {"topic":{"id":"...","next":[12,0,7]}}}. */
  @Override
  public String toString() {
    ObjectNode json = JsonUtil.mapper().createObjectNode();
    topics.forEach(
        (name, topic) -> {
          ArrayNode next = json.putObject(name).put("id", topic.id()).putArray("next");
          topic.next().forEach(next::add);
        });
    return json.toString();
  }

  /** What the newest of these snapshots to have offsets says. Others' commits have none. */
  static Progress committed(Iterable<Snapshot> newestFirst, Map<String, String> properties) {
    Snapshot oldest = null;
    for (Snapshot snapshot : newestFirst) {
      String offsets = snapshot.summary().get(OFFSETS);
      if (offsets != null) {
        return parse(offsets);
      }

      oldest = snapshot;
    }

    // A rollback leaves the properties as they were, ahead of the rows.
    long sequence = PropertyUtil.propertyAsLong(properties, OFFSETS_SEQUENCE, -1);
    if (oldest == null || oldest.sequenceNumber() > sequence) {
      return parse(properties.getOrDefault(OFFSETS, "{}"));
    }

    if (oldest.parentId() != null) {
      throw new TapelakeException(
          "Cannot tell which Kafka offsets a table holds: it was rolled back, and the commits before"
              + " snapshot "
              + oldest.snapshotId()
              + " have expired. Make a snapshot with "
              + OFFSETS
              + " in its summary the current one.");
    }

    return new Progress(Map.of());
  }

  /** Moves on over offsets that are known to hold no rows, where those start at or before here. */
  Progress pastQuiet(Map<String, String> properties) {
    Progress from = parse(properties.getOrDefault(QUIET_FROM, "{}"));
    Progress to = parse(properties.getOrDefault(QUIET_TO, "{}"));
    List<OffsetRange> quiet = new ArrayList<>();
    to.topics.forEach(
        (name, topic) -> {
          for (int partition = 0; partition < topic.next().size(); partition++) {
            long next = next(name, partition);
            long end = topic.next().get(partition);
            if (isSameTopic(name, topic.id()) && from.next(name, partition) <= next && next < end) {
              quiet.add(new OffsetRange(name, topic.id(), partition, next, end));
            }
          }
        });
    return after(quiet);
  }

  /**
   * The progress once these ranges are covered too.
   *
   * @throws TapelakeException unless each starts exactly where the one before it, or this, ends
   */
  public Progress after(List<OffsetRange> ranges) {
    Progress progress = new Progress(new TreeMap<>(topics));
    for (OffsetRange range : ranges) {
      progress.requireNext(range);
      Topic known = progress.topics.get(range.topic());
      List<Long> next = new ArrayList<>(known == null ? List.of() : known.next());
      while (next.size() <= range.partition()) {
        next.add(0L);
      }

      next.set(range.partition(), range.to());
      progress.topics.put(range.topic(), new Topic(range.topicId(), next));
    }

    return progress;
  }

  private void requireNext(OffsetRange range) {
    requireSameId(range.topic(), range.topicId());
    long next = next(range.topic(), range.partition());
    if (range.from() != next) {
      throw new TapelakeException(
          "Cannot commit partition "
              + range.partition()
              + " of "
              + range.topic()
              + " from offset "
              + range.from()
              + ": the table ends at offset "
              + next
              + ".");
    }
  }

  private void requireSameId(String topic, String id) {
    if (!isSameTopic(topic, id)) {
      throw new TapelakeException(
          "Cannot use topic "
              + topic
              + ": it has been deleted and made again, so the table's offsets mean nothing in it.");
    }
  }

  private boolean isSameTopic(String topic, String id) {
    String known = topicId(topic);
    return known == null || known.equals(id);
  }

  /** Reads the stored form. */
  public static Progress parse(String text) {
    Map<String, Topic> topics = new TreeMap<>();
    try {
      JsonNode json = JsonUtil.mapper().readTree(text);
      if (!json.isObject()) {
        throw new IllegalArgumentException("not an object");
      }

      for (Map.Entry<String, JsonNode> topic : json.properties()) {
        String id = JsonUtil.getString("id", topic.getValue());
        topics.put(topic.getKey(), new Topic(id, JsonUtil.getLongList("next", topic.getValue())));
      }
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new TapelakeException("Cannot read the Kafka offsets that a table records: " + text, e);
    }

    return new Progress(topics);
  }
}
