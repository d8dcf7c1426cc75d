package io.tapelake.reference;

import io.tapelake.reference.CsvOptions.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one file's dates. A date such as 13/02/2024 settles the order for the others. */
final class Dates {
  private static final Pattern MIDNIGHT =
      Pattern.compile("[ t](0?0:00(:00([.,]0+)?)?( ?(z|utc|\\+00(:?00)?))?|12:00(:00)? ?am)$");
  private static final Pattern WEEKDAY = Pattern.compile("^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ");
  private static final Pattern ORDINAL = Pattern.compile("(?<=[0-9])(st|nd|rd|th)\\b");
  private static final Pattern BREAK =
      Pattern.compile("[-/., ]+|(?<=[0-9])(?=[a-z])|(?<=[a-z])(?=[0-9])");
  private static final Pattern COMPACT = Pattern.compile("^([0-9]{4})([0-9]{2})([0-9]{2})$");
  private static final Pattern SERIAL = Pattern.compile("[0-9]{5}([.,][0-9]+)?");
  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,4}");
  // A later year of two digits may mean the last century, or "for ever".
  private static final int LAST_SHORT_YEAR = 69;

  private final Set<DateOrder> possible;
  private final boolean stated;

  Dates(@Nullable DateOrder order) {
    this.stated = order != null;
    this.possible = order == null ? EnumSet.allOf(DateOrder.class) : EnumSet.of(order);
  }

  /** Takes note of a date. All are noted before any is read. */
  void note(Cell cell) {
    String[] parts = parts(cell);
    if (stated || !dependsOnOrder(parts)) {
      return;
    }

    Set<DateOrder> orders = readings(parts).keySet();
    if (!orders.isEmpty() && possible.retainAll(orders) && possible.isEmpty()) {
      throw cell.refusal(
          "has day and month in another order than the dates above it. Write dates like 2024-01-31");
    }
  }

  LocalDate read(Cell cell) {
    String[] parts = parts(cell);
    Map<DateOrder, LocalDate> readings = readings(parts);
    if (dependsOnOrder(parts)) {
      readings.keySet().retainAll(possible);
    }

    TreeSet<LocalDate> dates = new TreeSet<>(readings.values());
    if (dates.size() > 1) {
      throw cell.refusal(
          "could be %s or %s. Give --date-order dmy, mdy or ymd, or write dates like 2024-01-31"
              .formatted(dates.first(), dates.last()));
    }

    if (dates.isEmpty()) {
      throw cell.refusal(
          SERIAL.matcher(cell.text()).matches()
              ? "is a spreadsheet's day number. Format the column as dates, and save it again"
              : "is not a date from 1900 to 9999%s. Write dates like 2024-01-31, with no time"
                  .formatted(stated ? " in the order given" : ""));
    }

    return dates.first();
  }

  private static String[] parts(Cell cell) {
    String text = cell.text().toLowerCase(Locale.ROOT);
    text = MIDNIGHT.matcher(text).replaceFirst("");
    text = WEEKDAY.matcher(text).replaceFirst("");
    text = ORDINAL.matcher(text).replaceFirst("");
    return BREAK.split(COMPACT.matcher(text).replaceFirst("$1-$2-$3"), -1);
  }

  private static boolean dependsOnOrder(String[] parts) {
    return parts.length == 3
        && parts[0].length() < 3
        && number(parts[0]) >= 0
        && number(parts[1]) >= 0;
  }

  private static Map<DateOrder, LocalDate> readings(String[] parts) {
    Map<DateOrder, LocalDate> readings = new EnumMap<>(DateOrder.class);
    if (parts.length == 3) {
      add(readings, DateOrder.DMY, parts[2], parts[1], parts[0]);
      add(readings, DateOrder.MDY, parts[2], parts[0], parts[1]);
      // Spreadsheets write 02-Jan-24 with the day first.
      if (parts[0].length() == 4 || (parts[0].length() == 2 && dependsOnOrder(parts))) {
        add(readings, DateOrder.YMD, parts[0], parts[1], parts[2]);
      }
    }

    return readings;
  }

  private static void add(
      Map<DateOrder, LocalDate> readings, DateOrder order, String year, String month, String day) {
    int number = number(year);
    boolean isShort = year.length() == 2 && number >= 0 && number <= LAST_SHORT_YEAR;
    if ((isShort || number >= 1900) && day.length() <= 2) {
      try {
        readings.put(order, LocalDate.of(number + (isShort ? 2000 : 0), month(month), number(day)));
      } catch (DateTimeException e) {
        // So it is not in this order.
      }
    }
  }

  private static int month(String text) {
    for (Month month : Month.values()) {
      if (text.length() >= 3 && month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }

    return text.length() <= 2 ? number(text) : -1;
  }

  private static int number(String text) {
    return DIGITS.matcher(text).matches() ? Integer.parseInt(text) : -1;
  }
}
