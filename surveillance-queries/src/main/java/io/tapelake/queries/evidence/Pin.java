package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.tables.Progress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table as a pack saw it.
 *
 * @param snapshotId the commit that was read and put on hold
 * @param offsets by topic, the first offset of each partition that the pack does not cover. They
 *     tell the same rows in any later commit. Null for a table that Kafka does not feed
 * @param restriction what a query must leave out or mask. It is stored in the manifest, not here
 */
record Pin(
    String table,
    long snapshotId,
    @Nullable Map<String, List<Long>> offsets,
    Restriction restriction) {
  Pin(String table, long snapshotId, @Nullable Map<String, List<Long>> offsets) {
    this(table, snapshotId, offsets, Restriction.NONE);
  }

  static Pin of(String table, long snapshotId, Progress progress) {
    Map<String, List<Long>> offsets = new TreeMap<>();
    Json.parse(progress.toString())
        .forEachEntry((topic, json) -> offsets.put(topic, numbers(json.path("next"))));
    return new Pin(table, snapshotId, offsets);
  }

  static Pin of(JsonNode json) {
    Map<String, List<Long>> offsets = new TreeMap<>();
    json.path("offsets").forEachEntry((topic, next) -> offsets.put(topic, numbers(next)));
    return new Pin(
        Json.text(json, "table"),
        Json.number(json, "snapshot_id"),
        json.hasNonNull("offsets") ? offsets : null);
  }

  Pin within(Restriction other) {
    return new Pin(table, snapshotId, offsets, other);
  }

  JsonNode toJson() {
    return Json.object()
        .put("table", table)
        .put("snapshot_id", Long.toString(snapshotId))
        .set("offsets", Json.of(offsets));
  }

  private static List<Long> numbers(JsonNode array) {
    return Json.texts(array).stream().map(Long::valueOf).toList();
  }
}
