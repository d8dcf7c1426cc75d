package io.tapelake.health;

import io.tapelake.events.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** Reads of tables that the files' statistics prune, and that stop when their time is up. */
final class Scans {
  private Scans() {}

  static Expression publishedSince(Instant since) {
    long nanos = since.isBefore(Instant.EPOCH) ? 0 : ChronoUnit.NANOS.between(Instant.EPOCH, since);
    return Expressions.greaterThanOrEqual(Column.PUBLISH_NS.columnName(), nanos);
  }

  /**
   * Returns whether it read all that matches.
   *
   * @param columns must include those of the filter
   */
  static boolean read(
      Table table,
      List<Column> columns,
      Expression filter,
      Deadline budget,
      Consumer<Record> rows) {
    List<String> names = columns.stream().map(Column::columnName).toList();
    int read = 0;
    try (CloseableIterable<Record> records =
        IcebergGenerics.read(table).select(names).where(filter).build()) {
      for (Record record : records) {
        // A cold start may use up the time, and must not hide a handful of rows.
        if (++read > 200 && budget.hasPassed()) {
          return false;
        }
        rows.accept(record);
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
