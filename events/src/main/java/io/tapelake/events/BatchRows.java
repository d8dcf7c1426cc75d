package io.tapelake.events;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a batch row by row, in any order. An {@link Event} takes many times a row's room in a
 * batch, so whoever holds many rows should fill one at a time. Not thread-safe.
 */
public final class BatchRows {
  private final Batch batch;
  private final Column[] columns;
  private final ColumnValues[] values;
  private final @Nullable String[] texts;

  public BatchRows(Batch batch) {
    List<Column> filled =
        batch.table().columns().stream()
            .filter(column -> !column.isDerived() && batch.column(column) != ColumnValues.NONE)
            .toList();
    this.batch = batch;
    this.columns = filled.toArray(Column[]::new);
    this.values = filled.stream().map(batch::column).toArray(ColumnValues[]::new);
    this.texts = new String[batch.entryCount()];
  }

  /** Makes the event that row, less its derived columns. */
  public Event fill(int row, Event event) {
    event.clear();
    for (int i = 0; i < columns.length; i++) {
      if (values[i].has(row)) {
        set(event, columns[i], values[i], row);
      }
    }

    return event;
  }

  private void set(Event event, Column column, ColumnValues from, int row) {
    ColumnType type = column.type();
    int first = from.valuesBefore(row);
    if (type.isNumber()) {
      event.set(column, from.value(first));
    } else if (type == ColumnType.STRING) {
      event.set(column, text(from, first));
    } else if (type == ColumnType.BYTES) {
      event.set(column, batch.entry((int) from.value(first)).toByteArray());
    } else {
      int end = from.valuesBefore(row + 1);
      for (int next = first; next < end; ) {
        if (type == ColumnType.LIST) {
          event.flag(text(from, next++));
        } else {
          event.extra(text(from, next++), text(from, next++));
        }
      }
    }
  }

  private String text(ColumnValues from, int index) {
    int code = (int) from.value(index);
    String text = texts[code];
    if (text == null) {
      text = batch.entry(code).toStringUtf8();
      texts[code] = text;
    }

    return text;
  }
}
