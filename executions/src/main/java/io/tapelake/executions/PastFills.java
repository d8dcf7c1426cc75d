package io.tapelake.executions;

import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/**
 * What turns a later {@code executions} back into an earlier one. The earlier has the later's rows,
 * less those whose Kafka record it did not cover and those of {@link #changedIds}, and {@link
 * #rows}. It is found by taking the updates' steps again, so it follows the same rules.
 */
public final class PastFills {
  private static final int TRADES_PER_STEP = 100_000;

  private final Progress earlier;
  private final Set<String> changedIds = new TreeSet<>();
  private final Map<String, Record> rows = new TreeMap<>();

  private PastFills(Progress earlier) {
    this.earlier = earlier;
  }

  /** Reads a snapshot of {@code orders} that has all the rows which the later offsets covered. */
  public static PastFills between(Table orders, long snapshotId, Progress earlier, Progress later) {
    return between(
        new OrderFiles(orders, orders.snapshot(snapshotId)), earlier, later, TRADES_PER_STEP);
  }

  static PastFills between(OrderFiles files, Progress earlier, Progress later, int limit) {
    PastFills past = new PastFills(earlier);
    FileKeys keys = new FileKeys();
    Progress covered = earlier;
    List<OffsetRange> behind = DerivedCommit.between(covered, later);
    while (!behind.isEmpty()) {
      NewTrades fresh = NewTrades.read(files, covered, later, behind, 0, limit);
      past.step(covered, Relatives.of(files, keys, covered, fresh.trades()));
      covered = covered.after(fresh.ranges());
      behind = DerivedCommit.between(covered, later);
    }

    return past;
  }

  /**
   * A sequence number of {@code orders} that the step with this summary had read up to: 0 if it
   * does not say, and negative if it read another table of that name.
   */
  public static long ordersSequence(Map<String, String> summary, Table orders) {
    String prefix = orders.uuid() + "/";
    String covered = summary.getOrDefault(Executions.COVERED_FILES, prefix + 0);
    return covered.startsWith(prefix) ? Long.parseLong(covered.substring(prefix.length())) : -1;
  }

  /** That of {@link #rows}. */
  public static Schema schema() {
    return ExecutionsTable.SCHEMA;
  }

  /** The fills of the earlier records that were busted, changed or brought back since, sorted. */
  public Set<String> changedIds() {
    return Collections.unmodifiableSet(changedIds);
  }

  /** The earlier rows of those that had one, by {@code fill_id}. */
  public Map<String, Record> rows() {
    return Collections.unmodifiableMap(rows);
  }

  private void step(Progress covered, Collection<Trade> trades) {
    Map<String, Record> before =
        new Standing(trades.stream().filter(trade -> trade.place().isIn(covered)).toList()).rows();
    Map<String, Record> after = new Standing(trades).rows();

    // The first step to touch a fill is the one that saw it as it was.
    before.forEach(
        (id, row) -> {
          if (isEarlier(row) && !row.equals(after.get(id)) && changedIds.add(id)) {
            rows.put(id, row);
          }
        });
    after.forEach(
        (id, row) -> {
          if (isEarlier(row) && !row.equals(before.get(id))) {
            changedIds.add(id);
          }
        });
  }

  private boolean isEarlier(Record row) {
    return new Trade.Place(
            (String) row.getField("kafka_topic"),
            (Integer) row.getField("kafka_partition"),
            (Long) row.getField("kafka_offset"))
        .isIn(earlier);
  }
}
