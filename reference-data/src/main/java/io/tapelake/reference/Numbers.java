package io.tapelake.reference;

import io.tapelake.events.Decimals;
import io.tapelake.reference.CsvOptions.DecimalMark;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one file's numbers. A number such as 0,25 settles the decimal mark for the others. */
final class Numbers {
  private static final Pattern WITH_POINT = pattern("\\.", ",");
  private static final Pattern WITH_COMMA = pattern(",", "\\.");
  private static final Pattern FRACTION = Pattern.compile("[0-9]{1,9}/[1-9][0-9]{0,8}");
  private static final Pattern SCIENTIFIC = Pattern.compile("[0-9]+([.,][0-9]+)?[eE][-+]?[0-9]+");
  // Ticks and multipliers are round, or halves of halves. Other digits were rounded for display.
  private static final Pattern ROUND =
      Pattern.compile("([1-9]([.,]0+)?|2[.,]50*|[1-9][.,][0-9]*250*)[eE][-+]?0?[0-9]");

  private final Set<DecimalMark> possible;
  private final boolean stated;

  Numbers(@Nullable DecimalMark mark) {
    this.stated = mark != null;
    this.possible = mark == null ? EnumSet.allOf(DecimalMark.class) : EnumSet.of(mark);
  }

  /** Takes note of a number. All are noted before any is read. */
  void note(Cell cell) {
    Set<DecimalMark> marks = readings(cell.text()).keySet();
    if (!stated && !marks.isEmpty() && possible.retainAll(marks) && possible.isEmpty()) {
      throw cell.refusal("has another decimal mark than the numbers above it. Use one throughout");
    }
  }

  /** A number above zero, with the scale of {@link Decimals}. */
  BigDecimal read(Cell cell) {
    try {
      BigDecimal value = exact(cell).setScale(Decimals.SCALE, RoundingMode.UNNECESSARY);
      if (value.signum() > 0 && value.precision() <= Decimals.PRECISION) {
        return value;
      }
    } catch (ArithmeticException e) {
      // Reported below.
    }

    throw cell.refusal(
        "must be above zero, with at most 10 digits before the decimal mark and 8 after it."
            + " Correct it, or leave the cell empty");
  }

  private BigDecimal exact(Cell cell) {
    String text = cell.text();
    if (FRACTION.matcher(text).matches()) {
      int slash = text.indexOf('/');
      return new BigDecimal(text.substring(0, slash))
          .divide(new BigDecimal(text.substring(slash + 1)));
    }

    if (ROUND.matcher(text).matches()) {
      return new BigDecimal(text.replace(',', '.'));
    }

    if (SCIENTIFIC.matcher(text).matches()) {
      throw cell.refusal(
          "may have been rounded by a spreadsheet. Format the column to show every digit");
    }

    Map<DecimalMark, BigDecimal> readings = readings(text);
    readings.keySet().retainAll(possible);
    TreeSet<BigDecimal> values = new TreeSet<>(readings.values());
    if (values.isEmpty()) {
      throw cell.refusal(
          "is not a number above zero%s. Write it like 0.25 or 1/32, with no unit"
              .formatted(stated ? " with the decimal mark given" : ""));
    }

    if (values.size() > 1) {
      throw cell.refusal(
          "could be %s or %s. Give --decimal-mark point or comma"
              .formatted(
                  values.first().stripTrailingZeros().toPlainString(),
                  values.last().toPlainString()));
    }

    return values.first();
  }

  private static Map<DecimalMark, BigDecimal> readings(String text) {
    Map<DecimalMark, BigDecimal> readings = new EnumMap<>(DecimalMark.class);
    if (WITH_POINT.matcher(text).matches()) {
      readings.put(DecimalMark.POINT, new BigDecimal(text.replaceAll("[^0-9.]", "")));
    }

    if (WITH_COMMA.matcher(text).matches()) {
      readings.put(
          DecimalMark.COMMA, new BigDecimal(text.replaceAll("[^0-9,]", "").replace(',', '.')));
    }

    return readings;
  }

  private static Pattern pattern(String mark, String group) {
    String whole = "([0-9]+|[1-9][0-9]{0,2}([" + group + " '\u2019][0-9]{3})+)";
    return Pattern.compile("\\+?(" + whole + "(" + mark + "[0-9]+)?|" + mark + "[0-9]+)");
  }
}
