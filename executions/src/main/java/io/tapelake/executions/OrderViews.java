package io.tapelake.executions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** Trino's views of {@code orders}. They name their columns, since a {@code *} would go stale. */
final class OrderViews {
  static final String DISTINCT = "distinct_orders";
  static final String UNMATCHED = "unmatched_references";

  /** What the copy that is shown takes from the others where it has none. */
  private static final List<Column> BORROWED =
      Stream.concat(
              Stream.of(
                  Column.VENUE,
                  Column.CURRENCY,
                  Column.MATCH_ID,
                  Column.LIQUIDITY,
                  Column.CAPACITY,
                  Column.ISIN),
              ExecutionsTable.PARTIES.stream())
          .toList();

  private OrderViews() {}

  static void create(Lake lake) {
    Schema orders = DerivedTables.schemaOf(EventTable.ORDERS);
    List<NestedField> fields = new ArrayList<>(orders.columns());
    fields.addAll(ExecutionsTable.copyLists());
    DerivedTables.defineView(lake, DISTINCT, DerivedTables.schema(fields), sql(DISTINCT));
    DerivedTables.defineView(lake, UNMATCHED, orders, sql(UNMATCHED));
  }

  private static String sql(String view) {
    List<Column> all = EventTable.ORDERS.columns();
    return resource(view)
        .replace("${marked}", resource("marked_orders"))
        .replace("${reach}", Integer.toString(References.REACH_DAYS))
        .replace("${columns}", each(all, column -> "o.@"))
        .replace(
            "${merged}",
            each(all, column -> BORROWED.contains(column) ? "coalesce(o.@, c.@) AS @" : "o.@"))
        .replace("${copy_columns}", each(BORROWED, column -> "b.@"))
        .replace(
            "${borrowed}",
            each(BORROWED, column -> "min_by(@, copy_rank) FILTER (WHERE @ IS NOT NULL) AS @"));
  }

  /** A list of one expression for each column, in which {@code @} stands for its name. */
  private static String each(List<Column> columns, Function<Column, String> expression) {
    return columns.stream()
        .map(column -> expression.apply(column).replace("@", '"' + column.columnName() + '"'))
        .collect(Collectors.joining(",\n  "));
  }

  private static String resource(String name) {
    try (InputStream in = OrderViews.class.getResourceAsStream(name + ".sql")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
