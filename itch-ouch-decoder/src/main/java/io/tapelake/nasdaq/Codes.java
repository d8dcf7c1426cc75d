package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The readable names of one field's one-letter codes. */
final class Codes {
  private static final String[] LETTERS = new String[256];

  static {
    Arrays.setAll(LETTERS, code -> String.valueOf((char) code));
  }

  private final @Nullable String[] names = new String[256];

  /** Each entry is a name and the letters that mean it, as in {@code "SELL_SHORT=T"}. */
  Codes(String... entries) {
    for (String entry : entries) {
      int equals = entry.indexOf('=');
      String name = entry.substring(0, equals).intern();
      entry.substring(equals + 1).chars().forEach(code -> names[code] = name);
    }
  }

  static String letter(int code) {
    return LETTERS[code];
  }

  /** A byte as an error message shows it. */
  static String describe(int code) {
    return code > ' ' && code <= '~' ? "'" + letter(code) + "'" : String.format("0x%02X", code);
  }

  @Nullable String name(int code) {
    return names[code];
  }

  /** Sets the column. Nasdaq's lists grow, so an unknown code is flagged and kept in extra. */
  void set(Event event, Column column, int code) {
    String name = names[code];
    event.set(column, name);
    if (name == null) {
      event.flag(Flags.UNKNOWN_CODE).extra(column.columnName(), letter(code));
    }
  }
}
