package io.tapelake.compaction;

import io.tapelake.events.Column;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * Finds the transactions of which a disposal takes only a part. A row's trading date need not be
 * its receipt's, and {@code reconcile} must know which of them it can no longer compare.
 */
final class SplitTransactions {
  private static final String CHANNEL = Column.CHANNEL.columnName();
  private static final String PUBLISHED = OldRecords.PUBLISHED;

  private SplitTransactions() {}

  /**
   * Returns their publish times by channel. Only the time between the first row that stays and the
   * last that goes is read, which is short where rows were published on their day.
   *
   * @param tables {@code receipts}, and those whose rows it counts
   */
  static Map<String, List<Long>> find(List<OldRecords> tables) {
    long firstKept =
        tables.stream().mapToLong(SplitTransactions::firstKept).min().orElse(Long.MAX_VALUE);
    Map<String, LongSet> going = new HashMap<>();
    LongSummaryStatistics times = new LongSummaryStatistics();
    for (OldRecords old : tables) {
      scan(
          old,
          Expressions.and(old.bounds(), Expressions.greaterThanOrEqual(PUBLISHED, firstKept)),
          row -> {
            if (old.has(row)) {
              going.computeIfAbsent(channel(row), unused -> new LongOpenHashSet()).add(time(row));
              times.accept(time(row));
            }
          });
    }

    Map<String, List<Long>> split = new TreeMap<>();
    Expression window =
        Expressions.and(
            Expressions.greaterThanOrEqual(PUBLISHED, times.getMin()),
            Expressions.lessThanOrEqual(PUBLISHED, times.getMax()));
    for (OldRecords old : going.isEmpty() ? List.<OldRecords>of() : tables) {
      scan(
          old,
          Expressions.and(old.keptBounds(), window),
          row -> {
            LongSet own = going.get(channel(row));
            if (own != null && !old.has(row) && own.remove(time(row))) {
              split.computeIfAbsent(channel(row), unused -> new ArrayList<>()).add(time(row));
            }
          });
    }

    return split;
  }

  static void scan(Table table, List<String> columns, Expression filter, Consumer<Record> action) {
    try (CloseableIterable<Record> rows =
        IcebergGenerics.read(table).select(columns).where(filter).build()) {
      rows.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void scan(OldRecords old, Expression filter, Consumer<Record> action) {
    List<String> columns = new ArrayList<>(old.columns());
    columns.add(CHANNEL);
    scan(old.table(), columns, Expressions.and(filter, Expressions.notNull(PUBLISHED)), action);
  }

  /** No row that stays was published before this. */
  private static long firstKept(OldRecords old) {
    int field = old.table().schema().findField(PUBLISHED).fieldId();
    long first = Long.MAX_VALUE;
    try (CloseableIterable<FileScanTask> tasks =
        old.table()
            .newScan()
            .filter(Expressions.and(old.keptBounds(), Expressions.notNull(PUBLISHED)))
            .includeColumnStats(List.of(PUBLISHED))
            .planFiles()) {
      for (FileScanTask task : tasks) {
        Map<Integer, ByteBuffer> bounds = task.file().lowerBounds();
        ByteBuffer bound = bounds == null ? null : bounds.get(field);
        long least =
            bound == null ? 0 : Conversions.<Long>fromByteBuffer(Types.LongType.get(), bound);
        first = Math.min(first, least);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return first;
  }

  private static String channel(Record row) {
    return Objects.toString(row.getField(CHANNEL), "");
  }

  private static long time(Record row) {
    return (Long) row.getField(PUBLISHED);
  }
}
