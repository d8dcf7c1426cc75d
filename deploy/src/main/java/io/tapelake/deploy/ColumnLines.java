package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.MappedColumn;
import java.util.ArrayList;
import java.util.List;

/** Reads the settings of the form {@code column.TABLE.NAME=TAG TYPE}. */
final class ColumnLines {
  private ColumnLines() {}

  static List<MappedColumn> read(Values values) {
    List<MappedColumn> columns = new ArrayList<>();
    values
        .under(Key.COLUMN)
        .forEach(
            (name, value) -> {
              MappedColumn column = parse(values, name, value);
              for (MappedColumn other : columns) {
                if (other.table() == column.table() && other.tag().equals(column.tag())) {
                  throw values.bad(
                      Key.COLUMN + name, Key.COLUMN + other.fullName() + " has the same tag");
                }
              }

              columns.add(column);
            });
    return List.copyOf(columns);
  }

  private static MappedColumn parse(Values values, String name, String value) {
    String[] place = name.split("\\.", 2);
    String[] words = value.split("\\s+", 2);
    if (place.length < 2 || words.length < 2) {
      throw values.bad(Key.COLUMN + name, "write it like column.orders.strategy=7001 string");
    }

    try {
      return MappedColumn.parse(place[0], place[1], words[0], words[1]);
    } catch (TapelakeException e) {
      String cause = String.valueOf(e.getMessage()).replaceFirst("^Cannot", "cannot");
      throw values.bad(Key.COLUMN + name, cause.replaceFirst("\\.$", ""));
    }
  }
}
