package io.tapelake.tables;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Reads a table from its store alone, with its deletes applied. It writes nothing. */
public final class EmergencyRead {
  private final Table table;
  private final List<String> columns;
  private final Expression filter;

  /**
   * Checks the columns and filters against the table.
   *
   * @param columns none for all
   */
  public EmergencyRead(
      Locations locations, String metadataLocation, List<String> columns, List<RowFilter> filters) {
    this.table = reading(metadataLocation, () -> open(locations, metadataLocation));
    this.columns =
        columns.isEmpty()
            ? table.schema().columns().stream().map(NestedField::name).toList()
            : columns.stream().map(name -> RowFilter.column(table, name).name()).toList();
    this.filter =
        filters.stream()
            .map(one -> one.on(table))
            .reduce(Expressions.alwaysTrue(), Expressions::and);
  }

  /** The recorded location of a table, with a warning if the store hints at a later commit. */
  public static String locate(Locations locations, String name, Consumer<String> warnings) {
    TableLocation recorded = locations.current(name);
    List<String> later = locations.filesAfter(recorded);
    if (!later.isEmpty()) {
      warnings.accept(
          ("Table %s has later metadata than was recorded, from a commit that failed or that no one"
                  + " had recorded yet. To read it, give --metadata %s")
              .formatted(name, later.get(later.size() - 1)));
    }

    return recorded.metadataLocation();
  }

  public List<String> columns() {
    return columns;
  }

  /** Gives rows in no order, with values as a query's result has them. */
  public void scan(long limit, Consumer<List<@Nullable Object>> rows) {
    try (CloseableIterable<Record> records =
        reading(
            table.name(),
            () -> IcebergGenerics.read(table).select(columns).where(filter).build())) {
      Iterator<Record> next = reading(table.name(), records::iterator);
      for (long count = 0; count < limit && reading(table.name(), next::hasNext); count++) {
        Record record = reading(table.name(), next::next);
        List<@Nullable Object> row = new ArrayList<>();
        columns.forEach(column -> row.add(plain(record.getField(column))));
        rows.accept(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Table open(Locations locations, String metadataLocation) {
    String folder = metadataLocation.replaceFirst("/metadata/[^/]*$", "");
    return locations.tableAt(metadataLocation, folder.substring(folder.lastIndexOf('/') + 1));
  }

  // Only the reading is wrapped: a failure of the rows' consumer is not the table's fault.
  private static <T> T reading(String what, Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException e) {
      throw new TapelakeException("Cannot read " + what + ": " + e.getMessage(), e);
    }
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof ByteBuffer
        || value instanceof OffsetDateTime) {
      return value;
    } else if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.forEach(item -> items.add(plain(item)));
      return items;
    }

    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> entries.put(plain(key), plain(item)));
    } else if (value instanceof Record row) {
      row.struct()
          .fields()
          .forEach(one -> entries.put(one.name(), plain(row.getField(one.name()))));
    } else {
      return value.toString();
    }

    return entries;
  }
}
