package io.tapelake.cli;

import java.io.Writer;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180 with a header. A null is an empty field, and an empty text is a pair of quotes. */
final class CsvPrinter extends ResultPrinter {
  private static final Pattern FORMULA =
      Pattern.compile("[\\t\\r\\n]|\\s*[=+\\-@\\uFF1D\\uFF0B\\uFF0D\\uFF20]");

  // Tags and ids are text, even where they hold a number.
  private static final Pattern NEGATIVE =
      Pattern.compile("-([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?");

  // Some locales' spreadsheets split at semicolons and tabs.
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\\t\\r\\n]|^$");

  CsvPrinter(Writer out) {
    super(out);
  }

  @Override
  public void start(List<String> columns) {
    print(columns);
  }

  @Override
  public void add(List<@Nullable Object> row) {
    print(row);
  }

  private void print(List<?> values) {
    StringJoiner fields = new StringJoiner(",");
    for (Object value : values) {
      fields.add(value == null ? "" : field(value));
    }

    line(fields.toString());
  }

  private static String field(Object value) {
    String text = Texts.of(value);
    if (value instanceof Number) {
      return text;
    }

    // A spreadsheet would run it.
    if (FORMULA.matcher(text).lookingAt() && !NEGATIVE.matcher(text).matches()) {
      text = "'" + text;
    }

    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
