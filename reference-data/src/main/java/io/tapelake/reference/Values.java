package io.tapelake.reference;

import io.tapelake.events.Symbols;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads one file's cells as the values that are stored. */
final class Values {
  private static final Set<String> ACCOUNT_TYPES = Set.of("HOUSE", "CLIENT", "STAFF", "OMNIBUS");
  private static final Pattern CALENDAR = Pattern.compile("[A-Za-z0-9_-]+");
  private static final Pattern CURRENCY = Pattern.compile("[A-Za-z][A-Za-z0-9]{2,9}");
  // As in GBp and ZAc, a small last letter names the hundredth part.
  private static final Pattern MINOR_UNIT = Pattern.compile("[A-Z]{2}[a-z]");
  private static final Pattern TIME =
      Pattern.compile("([0-9]{1,2})(?::([0-9]{2})(?::([0-9]{2}))?)? ?(?:([AP])\\.?M\\.?)?");
  private static final Map<String, String> ZONES =
      ZoneId.getAvailableZoneIds().stream()
          .filter(zone -> zone.contains("/") || zone.equals("UTC"))
          .collect(Collectors.toMap(Values::upper, zone -> zone, (first, second) -> first));

  private final Dates dates;
  private final Numbers numbers;

  Values(CsvOptions options) {
    this.dates = new Dates(options.dateOrder());
    this.numbers = new Numbers(options.decimalMark());
  }

  /** Learns how the file spells dates and numbers. All cells are noted before any is read. */
  void note(Cell cell) {
    Field.Type type = cell.field().type();
    if (type == Field.Type.NUMBER) {
      cell.items().forEach(numbers::note);
    } else if (type == Field.Type.DATE || type == Field.Type.DATES) {
      cell.items().forEach(dates::note);
    }
  }

  /** Reads one of a cell's {@linkplain Cell#items() items}. */
  Object read(Cell cell) {
    return switch (cell.field()) {
      case ACCOUNT, TRADER, DESK -> Identifiers.text(cell);
      case OWNER -> Identifiers.owner(cell);
      case ACCOUNT_TYPE -> accountType(cell);
      case SYMBOL -> Symbols.canonical(Identifiers.text(cell));
      case ALIASES -> Identifiers.alias(cell);
      case ISIN -> Identifiers.isin(cell);
      case SECURITY_IDS, CUSIP, SEDOL, RIC -> Identifiers.securityId(cell);
      case CURRENCY -> currency(cell);
      case TICK_SIZE, MULTIPLIER -> numbers.read(cell);
      case PRICE_SCALE -> priceScale(cell);
      case CALENDAR -> calendar(cell);
      case ZONE -> zone(cell);
      case ROLL_TIME, OPEN_TIME, CLOSE_TIME, HALF_DAY_CLOSE -> time(cell);
      case WEEKEND -> weekday(cell);
      case HOLIDAYS, HALF_DAYS, VALID_FROM, VALID_TO -> dates.read(cell);
    };
  }

  private BigDecimal priceScale(Cell cell) {
    BigDecimal scale = numbers.read(cell);
    if (scale.compareTo(BigDecimal.ONE) > 0) {
      throw cell.refusal("is above 1. Give the factor, such as 0.01 for two implied decimals");
    }

    return scale;
  }

  private static String accountType(Cell cell) {
    String type = upper(cell.text());
    if (!ACCOUNT_TYPES.contains(type)) {
      throw cell.refusal("is not a type of account. Write house, client, staff or omnibus");
    }

    return type;
  }

  private static String calendar(Cell cell) {
    if (!CALENDAR.matcher(cell.text()).matches()) {
      throw cell.refusal("is not a MIC, or a name of A to Z, digits, _ and -. Write it like XNYS");
    }

    return upper(cell.text());
  }

  private static String currency(Cell cell) {
    String text = cell.text();
    if (!CURRENCY.matcher(text).matches()) {
      throw cell.refusal("is not a currency's code. Write it like USD, or GBp for pence");
    }

    if (text.equals("gbp") || text.equals("Gbp")) {
      throw cell.refusal("could be pounds or pence. Write GBP or GBp");
    }

    return MINOR_UNIT.matcher(text).matches() ? text : upper(text);
  }

  private static String zone(Cell cell) {
    String zone = ZONES.get(upper(cell.text()).replace(' ', '_'));
    if (zone == null) {
      throw cell.refusal("does not name one time zone. Write it like America/Chicago, or UTC");
    }

    return zone;
  }

  private static LocalTime time(Cell cell) {
    Matcher time = TIME.matcher(upper(cell.text()).replaceFirst("^24:00(:00)?$", "0:00"));
    if (time.matches() && (time.group(2) != null || time.group(4) != null)) {
      int hour = number(time, 1);
      String half = time.group(4);
      try {
        if (half == null || (hour >= 1 && hour <= 12)) {
          int ofDay = half == null ? hour : hour % 12 + (half.equals("P") ? 12 : 0);
          return LocalTime.of(ofDay, number(time, 2), number(time, 3));
        }
      } catch (DateTimeException e) {
        // Reported below.
      }
    }

    throw cell.refusal("is not a time of day. Write it like 16:30 or 4:30 PM");
  }

  private static int number(Matcher matcher, int group) {
    return Integer.parseInt(Objects.requireNonNullElse(matcher.group(group), "0"));
  }

  private static String weekday(Cell cell) {
    for (DayOfWeek day : DayOfWeek.values()) {
      if (cell.text().length() >= 3 && day.name().startsWith(upper(cell.text()))) {
        return day.name();
      }
    }

    throw cell.refusal("is not a day of the week. Write the days like Fri|Sat, or none");
  }

  private static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
