package io.tapelake.benchmarks.book;

import io.tapelake.queries.Rows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result as text, in which equal numbers are equal whatever their scale. */
final class Lines implements Rows {
  final List<List<String>> rows = new ArrayList<>();

  @Override
  public void start(List<String> columns) {}

  @Override
  public void add(List<@Nullable Object> row) {
    rows.add(row.stream().map(Lines::text).toList());
  }

  private static String text(@Nullable Object value) {
    return value instanceof BigDecimal number
        ? number.stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }
}
