package io.tapelake.queries.derived;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.withdrawal.Withdrawal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a derived table's last refresh knew, besides its offsets. It is in that commit's summary,
 * and in a table property for when the snapshot has expired.
 *
 * @param sequences by each source's UUID, a sequence number whose rows are all covered
 * @param withdrawals the ids of those that have been applied
 */
record Mark(@Nullable Instant refreshedAt, Map<String, Long> sequences, Set<Long> withdrawals) {
  static final String KEY = "tapelake.refresh.v1";

  static Mark of(Table table) {
    String text = table.currentSnapshot() == null ? null : table.properties().get(KEY);
    for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
      if (snapshot.summary().containsKey(KEY)) {
        text = snapshot.summary().get(KEY);
        break;
      }
    }

    return text == null ? new Mark(null, Map.of(), Set.of()) : JsonUtil.parse(text, Mark::parse);
  }

  long sequence(Table source) {
    return sequences.getOrDefault(source.uuid().toString(), 0L);
  }

  /** The finished withdrawals that the table still lacks. */
  List<Withdrawal> lacking(List<Withdrawal> all) {
    return all.stream().filter(one -> one.isFinished() && !withdrawals.contains(one.id())).toList();
  }

  String text() {
    ObjectNode json = JsonUtil.mapper().createObjectNode();
    json.put("at", String.valueOf(refreshedAt));
    ObjectNode sources = json.putObject("sequences");
    new TreeMap<>(sequences).forEach(sources::put);
    ArrayNode ids = json.putArray("withdrawals");
    new TreeSet<>(withdrawals).forEach(ids::add);
    return json.toString();
  }

  private static Mark parse(JsonNode json) {
    Map<String, Long> sequences = new HashMap<>();
    json.path("sequences")
        .properties()
        .forEach(source -> sequences.put(source.getKey(), source.getValue().asLong()));
    return new Mark(
        Instant.parse(JsonUtil.getString("at", json)),
        sequences,
        Set.copyOf(JsonUtil.getLongList("withdrawals", json)));
  }
}
