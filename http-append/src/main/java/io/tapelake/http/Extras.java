package io.tapelake.http;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what a sender wrote for a column that does not hold it. */
final class Extras {
  private Extras() {}

  static @Nullable String textOf(Event event, Column column) {
    List<String> extra = event.strings(Column.EXTRA);
    for (int i = 0; i < extra.size(); i += 2) {
      if (extra.get(i).equals(column.columnName())) {
        return extra.get(i + 1);
      }
    }

    return null;
  }

  /** Whether the sender gave the column a value, readable or not. */
  static boolean isGiven(Event event, Column column) {
    return event.has(column) || textOf(event, column) != null;
  }
}
