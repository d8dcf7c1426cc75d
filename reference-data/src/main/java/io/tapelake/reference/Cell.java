package io.tapelake.reference;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One value of a sheet, and where it is.
 *
 * @param literal whether it was written {@code ="text"}, which a spreadsheet leaves alone
 */
record Cell(int line, Field field, String text, boolean literal) {
  static final int MAX_VALUE_CHARACTERS = 256;

  // Taken as text, these would make every account without an owner share one.
  private static final Set<String> NOTHING =
      Set.of("n/a", "n.a.", "null", "none", "(blank)", "\\n", "-", "--", "\u2013", "\u2014");
  private static final Pattern SPACES = Pattern.compile("[\\u00A0\\u2007\\u2009\\u202F]");
  private static final Pattern INVISIBLE = Pattern.compile("[\\u200B\\u200E\\u200F\\uFEFF]");
  private static final Pattern ITEMS = Pattern.compile("[;|,\\r\\n]");
  // Not the commas of "Monday, July 4, 2022".
  private static final Pattern DATES =
      Pattern.compile("[;|\\r\\n]|(?<![A-Za-z]),(?! ?[0-9]{4} ?([;|,\\r\\n]|$))");

  static Cell of(int line, Field field, String raw) {
    String text = strip(raw);
    if (text.length() >= 3 && text.startsWith("=\"") && text.endsWith("\"")) {
      return new Cell(line, field, strip(text.substring(2, text.length() - 1)), true);
    }

    // An apostrophe is typed before digits to keep them as text, and some programs save it.
    boolean guarded =
        text.length() > 1 && text.charAt(0) == '\'' && Character.isDigit(text.charAt(1));
    return new Cell(line, field, guarded ? text.substring(1) : text, false);
  }

  static String strip(String raw) {
    if (raw.chars().allMatch(character -> character < 0xA0)) {
      return raw.strip();
    }

    // An accent typed on one system must equal the same accent typed on another.
    String visible =
        INVISIBLE.matcher(Normalizer.normalize(raw, Normalizer.Form.NFC)).replaceAll("");
    return SPACES.matcher(visible).replaceAll(" ").strip();
  }

  boolean saysNothing() {
    // NAN in capitals is a ticker.
    boolean marker = text.equals("NaN") || NOTHING.contains(text.toLowerCase(Locale.ROOT));
    return text.isEmpty() || (marker && !literal);
  }

  /** The values that the cell holds: none, one or, in a column of lists, many. */
  List<Cell> items() {
    List<Cell> items = new ArrayList<>();
    if (field.type().isList() && !saysNothing()) {
      for (String item : (field.type() == Field.Type.DATES ? DATES : ITEMS).split(text, -1)) {
        items.add(new Cell(line, field, item.strip(), literal));
      }
    } else {
      items.add(this);
    }

    items.removeIf(Cell::saysNothing);
    items.forEach(Cell::requireShortLine);
    return items;
  }

  void requireShortLine() {
    if (text.length() > MAX_VALUE_CHARACTERS) {
      throw refusal("is longer than " + MAX_VALUE_CHARACTERS + " characters. Shorten it");
    }

    if (text.chars().anyMatch(Character::isISOControl)) {
      throw refusal("holds a line break or a control character. Remove it, or close the quote");
    }
  }

  /** The complaint continues a sentence that starts with the value, and ends with the fix. */
  Refusal refusal(String complaint) {
    return new Refusal(
        "line %d, column %s: %s %s"
            .formatted(line, field.columnName(), Refusal.quote(text), complaint));
  }
}
