package io.tapelake.queries.asof;

import io.tapelake.queries.Sql;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** The Kafka records that a table gained between two commits. */
public record Offsets(List<OffsetRange> ranges) {
  static final Offsets NONE = new Offsets(List.of());

  private static final String TOPIC = "kafka_topic";
  private static final String PARTITION = "kafka_partition";
  private static final String OFFSET = "kafka_offset";

  static final List<String> COLUMNS = List.of(TOPIC, PARTITION, OFFSET);

  static Offsets between(Progress from, Progress to) {
    return new Offsets(DerivedCommit.between(from, to));
  }

  /** A row that was inserted through SQL may have nulls, and is in no range. */
  public boolean contains(
      @Nullable String topic, @Nullable Integer partition, @Nullable Long offset) {
    if (partition == null || offset == null) {
      return false;
    }

    for (OffsetRange range : ranges) {
      if (range.partition() == partition
          && offset >= range.from()
          && offset < range.to()
          && range.topic().equals(topic)) {
        return true;
      }
    }

    return false;
  }

  public boolean contains(Record row) {
    return !ranges.isEmpty()
        && contains(
            (String) row.getField(TOPIC),
            (Integer) row.getField(PARTITION),
            (Long) row.getField(OFFSET));
  }

  /** True of every such row, to rule out files. */
  public Expression bounds() {
    Expression any = Expressions.alwaysFalse();
    for (OffsetRange range : ranges) {
      any =
          Expressions.or(
              any,
              Expressions.and(
                  Expressions.equal(TOPIC, range.topic()),
                  Expressions.equal(PARTITION, range.partition()),
                  Expressions.greaterThanOrEqual(OFFSET, range.from()),
                  Expressions.lessThan(OFFSET, range.to())));
    }

    return any;
  }

  /** The condition that a row is one of these. */
  public String sql() {
    return ranges.isEmpty() ? "false" : "NOT (" + sqlOfOthers() + ")";
  }

  /** The condition that a row is none of these. There must be a range. */
  String sqlOfOthers() {
    return ranges.stream()
        .map(
            range ->
                "%s = %s AND %s = %s AND %s BETWEEN %s AND %s"
                    .formatted(
                        TOPIC,
                        Sql.literal(range.topic()),
                        PARTITION,
                        range.partition(),
                        OFFSET,
                        range.from(),
                        range.to() - 1))
        .collect(Collectors.joining("\n    OR ", "NOT coalesce(\n    ", ", false)"));
  }
}
