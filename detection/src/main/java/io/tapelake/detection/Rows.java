package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads columns that may be null. */
final class Rows {
  /** A price or quantity that is not known. */
  static final long NONE = Long.MIN_VALUE;

  private Rows() {}

  static long number(Event event, Column column, long fallback) {
    return event.has(column) ? event.number(column) : fallback;
  }

  /** A text column, or the empty text. */
  static String text(Event event, Column column) {
    return Objects.requireNonNullElse(event.string(column), "");
  }

  static boolean isFlagged(Event event, String flag) {
    return event.has(Column.FLAGS) && event.strings(Column.FLAGS).contains(flag);
  }

  static @Nullable String extra(Event event, String key) {
    List<String> entries = event.strings(Column.EXTRA);
    for (int i = 0; i < entries.size(); i += 2) {
      if (entries.get(i).equals(key)) {
        return entries.get(i + 1);
      }
    }

    return null;
  }

  static boolean differ(@Nullable String a, @Nullable String b) {
    return a != null && b != null && !a.equals(b);
  }

  static boolean same(@Nullable String a, @Nullable String b) {
    return a != null && a.equals(b);
  }
}
