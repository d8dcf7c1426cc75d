package io.tapelake.queries.evidence;

import io.tapelake.queries.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The rows of one of a pack's files.
 *
 * @param name the file's name, without an ending
 * @param key the columns that tell a person which row is meant
 * @param query selects them from {@code known}, which is the table as it was pinned
 */
record Selection(String name, String table, List<String> key, String query) {
  String rowsFile() {
    return name + ".jsonl";
  }

  String sqlFile() {
    return name + ".sql";
  }

  /** Reads the pinned commit's own files. */
  String pinned(Pin pin) {
    return sql(" FOR VERSION AS OF " + pin.snapshotId(), pin);
  }

  /** Reads the table as it is now, less what has arrived since. */
  String today(Pin pin) {
    return sql("", pin);
  }

  /** For {@code IN}. With no texts it matches nothing. */
  static String literals(Collection<String> texts) {
    return texts.isEmpty()
        ? "NULL"
        : texts.stream().map(Sql::literal).collect(Collectors.joining(", "));
  }

  private String sql(String version, Pin pin) {
    String relation = pin.restriction().relation(table, version);
    StringBuilder sql = new StringBuilder("WITH known AS (\n  SELECT * FROM " + relation);
    Map<String, List<Long>> offsets = pin.offsets();
    if (offsets != null) {
      sql.append("\n  WHERE kafka_offset IS NULL");
      offsets.forEach(
          (topic, next) ->
              sql.append("\n    OR kafka_topic = " + Sql.literal(topic))
                  .append(" AND kafka_offset < element_at(ARRAY" + next)
                  .append(", kafka_partition + 1)"));
    }

    return sql + ")\n" + query;
  }
}
