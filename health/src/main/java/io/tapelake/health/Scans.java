package io.tapelake.health;

import io.tapelake.events.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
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
      Table table, List<Column> columns, Expression filter, Duration time, Consumer<Record> rows) {
    List<String> names = columns.stream().map(Column::columnName).toList();
    Deadline budget = null;
    try (CloseableIterable<Record> records =
        IcebergGenerics.read(table).select(names).where(filter).build()) {
      for (Record record : records) {
        // From the first row, since loading the readers' classes may take all of the time.
        if (budget == null) {
          budget = Deadline.in(time);
        } else if (budget.hasPassed()) {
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
