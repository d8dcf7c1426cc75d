package io.tapelake.queries.changes;

import io.tapelake.queries.Rows;
import io.tapelake.queries.Sql;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.Offsets;
import io.tapelake.queries.asof.PinnedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has Trino compare two commits, each under a person's row filters and masks. So a fill that moves
 * to another desk is deleted for one and inserted for the other, and a change to nothing but hidden
 * values is none.
 */
final class SqlChanges {
  private final Trino trino;
  private final List<String> columns = new ArrayList<>();
  private long count;

  /** Fails, before anything is read for them, if the person may not read the table. */
  SqlChanges(Trino trino, String table) {
    this.trino = trino;
    trino.run(
        "SELECT * FROM " + Sql.name(table) + " WHERE false",
        new Result(columns::addAll, row -> {}));
  }

  /** Lists rows as new: those of some Kafka records, or all for null. Returns how many. */
  long listGains(PinnedTable later, @Nullable Offsets gains, Rows rows) {
    return run(
        "SELECT 1, 1, %s FROM %s WHERE %s"
            .formatted(names(), later.sqlWithTodaysColumns(), gains == null ? "true" : gains.sql()),
        rows);
  }

  /**
   * Returns how many rows it gave.
   *
   * @param key the column in which versions of one row agree, if there is one
   * @param condition true of every row that differs, to keep the comparison small
   */
  long listDifference(
      PinnedTable earlier, PinnedTable later, @Nullable String key, String condition, Rows rows) {
    return run(
        """
        SELECT sum("$side"), %2$s, %1$s
        FROM (
          SELECT -1 AS "$side", %1$s FROM %3$s
          UNION ALL SELECT 1, %1$s FROM %4$s)
        WHERE %5$s
        GROUP BY %1$s
        HAVING sum("$side") <> 0
        ORDER BY 1"""
            .formatted(
                names(),
                key == null ? "1" : "count(*) OVER (PARTITION BY " + Sql.name(key) + ")",
                earlier.sqlWithTodaysColumns(),
                later.sqlWithTodaysColumns(),
                condition),
        rows);
  }

  /** True of the rows that have one of these values, which may include null. */
  static String among(String column, Set<@Nullable Object> values) {
    StringBuilder sql = new StringBuilder(Sql.name(column) + " IN (NULL");
    values.forEach(value -> sql.append(", ").append(Sql.literal(value)));
    return sql + (values.contains(null) ? ") OR " + Sql.name(column) + " IS NULL" : ")");
  }

  /** Each row starts with how often it came or went, and with how many versions its key has. */
  private long run(String sql, Rows rows) {
    trino.run(
        sql,
        new Result(
            unused -> rows.start(Stream.concat(Stream.of("change"), columns.stream()).toList()),
            row -> {
              long balance = number(row.get(0));
              List<@Nullable Object> values = new ArrayList<>(row.subList(1, row.size()));
              values.replaceAll(RowValues::plain);
              values.set(0, change(balance > 0, number(row.get(1)) > 1).name());
              for (long left = Math.abs(balance); left > 0; left--) {
                rows.add(values);
                count++;
              }
            }));
    return count;
  }

  private String names() {
    return columns.stream().map(Sql::name).collect(Collectors.joining(", "));
  }

  private static Change change(boolean came, boolean isUpdate) {
    if (isUpdate) {
      return came ? Change.UPDATE_AFTER : Change.UPDATE_BEFORE;
    }

    return came ? Change.INSERT : Change.DELETE;
  }

  private static long number(@Nullable Object value) {
    return value instanceof Number number ? number.longValue() : 0;
  }

  private record Result(Consumer<List<String>> header, Consumer<List<@Nullable Object>> body)
      implements Rows {
    @Override
    public void start(List<String> columns) {
      header.accept(columns);
    }

    @Override
    public void add(List<@Nullable Object> row) {
      body.accept(row);
    }
  }
}
