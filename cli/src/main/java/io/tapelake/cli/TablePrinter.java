package io.tapelake.cli;

import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Aligned columns for people. A long result is laid out a page at a time, each with a header. */
final class TablePrinter extends ResultPrinter {
  private static final int PAGE_ROWS = 1000;

  // One long value should not push every other row off the screen.
  private static final int MAX_PADDED_WIDTH = 100;

  private final List<List<@Nullable Object>> page = new ArrayList<>();
  private List<String> columns = List.of();
  private boolean hidesEmptyColumns;
  private boolean hasPrinted;

  TablePrinter(Writer out) {
    super(out);
  }

  /** Leaves out the columns that have no value on a page. */
  static TablePrinter sparse(Writer out) {
    TablePrinter printer = new TablePrinter(out);
    printer.hidesEmptyColumns = true;
    return printer;
  }

  @Override
  public void start(List<String> columns) {
    this.columns = columns;
  }

  @Override
  public void add(List<@Nullable Object> row) {
    page.add(row);
    if (page.size() == PAGE_ROWS) {
      printPage();
    }
  }

  @Override
  public void close() {
    if (!hasPrinted && !columns.isEmpty()) {
      printPage();
    }

    super.close();
  }

  @Override
  void flush() {
    if (!page.isEmpty()) {
      printPage();
    }

    super.flush();
  }

  private void printPage() {
    List<StringBuilder> lines = new ArrayList<>();
    for (int i = 0; i < page.size() + 2; i++) {
      lines.add(new StringBuilder());
    }

    for (int column = 0; column < columns.size(); column++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (List<@Nullable Object> row : page) {
        values.add(row.get(column));
      }

      if (!hidesEmptyColumns || !values.stream().allMatch(TablePrinter::isEmpty)) {
        append(lines, columns.get(column), values);
      }
    }

    page.clear();
    if (hasPrinted) {
      line("");
    }

    hasPrinted = true;
    lines.forEach(text -> line(text.toString().stripTrailing()));
  }

  private static void append(
      List<StringBuilder> lines, String name, List<@Nullable Object> values) {
    boolean numeric = values.stream().anyMatch(Number.class::isInstance);
    int scale = 0;
    for (Object value : values) {
      if (value instanceof BigDecimal decimal) {
        scale = Math.max(scale, Texts.trimmed(decimal).scale());
      }
    }

    List<String> cells = new ArrayList<>(List.of(Texts.visible(name)));
    for (Object value : values) {
      cells.add(cell(value, scale));
    }

    int width =
        Math.min(MAX_PADDED_WIDTH, cells.stream().mapToInt(TablePrinter::width).max().orElse(0));
    cells.add(1, "-".repeat(width));
    for (int i = 0; i < cells.size(); i++) {
      String padding = " ".repeat(Math.max(0, width - width(cells.get(i))));
      lines.get(i).append(numeric ? padding + cells.get(i) : cells.get(i) + padding).append("  ");
    }
  }

  private static String cell(@Nullable Object value, int scale) {
    if (value instanceof BigDecimal decimal) {
      return decimal.setScale(scale).toPlainString();
    }

    return value == null ? "" : Texts.visible(Texts.of(value));
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }

  private static boolean isEmpty(@Nullable Object value) {
    return value == null || List.of().equals(value) || Map.of().equals(value);
  }
}
