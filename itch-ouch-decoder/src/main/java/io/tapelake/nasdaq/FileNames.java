package io.tapelake.nasdaq;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FeedException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the usual file names say about their day and venue. */
final class FileNames {
  private static final String YEAR = "(?<year>(?:19|20)\\d\\d)";
  private static final String MONTH_DAY = "(?<month>\\d\\d)(?<day>\\d\\d)";

  // No month starts with 19 or 20, so eight digits never fit both orders.
  private static final List<Pattern> DATES =
      Stream.of(
              YEAR + "-(?<month>\\d\\d)-(?<day>\\d\\d)",
              YEAR + MONTH_DAY,
              MONTH_DAY + YEAR,
              "(?<![A-Za-z])S" + MONTH_DAY + "(?<year>\\d\\d)")
          .map(date -> Pattern.compile("(?<!\\d)" + date + "(?!\\d)"))
          .toList();

  private static final Pattern NAMED_VENUE =
      Pattern.compile("(?<![A-Za-z])venue-([A-Z0-9]{4})(?![A-Za-z0-9])");

  // BX and PSX are also tickers, so the letters alone prove nothing.
  private static final Pattern VENUE =
      Pattern.compile("(?i)(?<![a-z])(bx|psx)_itch|-v50-(bx|psx)(?![a-z])");

  private FileNames() {}

  /** The user's date, else the one date in the file's name. */
  static LocalDate date(DecodeOptions options) {
    if (options.date() != null) {
      return options.date();
    }

    Set<LocalDate> dates = new TreeSet<>();
    for (Pattern pattern : DATES) {
      Matcher matcher = pattern.matcher(options.fileName());
      while (matcher.find()) {
        LocalDate date = parse(matcher);
        if (date != null) {
          dates.add(date);
        }
      }
    }

    if (dates.size() != 1) {
      throw new FeedException.MissingDate(
          "ITCH messages carry no date, and the file's name has "
              + (dates.isEmpty() ? "none" : "several " + dates)
              + "; give one with --date");
    }

    return dates.iterator().next();
  }

  /** The user's MIC, else the one that the file's name implies, else Nasdaq's. */
  static String venue(DecodeOptions options) {
    if (options.venue() != null) {
      return options.venue();
    }

    Matcher named = NAMED_VENUE.matcher(options.fileName());
    if (named.find()) {
      return named.group(1);
    }

    Matcher matcher = VENUE.matcher(options.fileName());
    if (!matcher.find()) {
      return "XNAS";
    }

    return matcher.group().toLowerCase(Locale.ROOT).contains("bx") ? "XBOS" : "XPSX";
  }

  private static @Nullable LocalDate parse(Matcher matcher) {
    int year = Integer.parseInt(matcher.group("year"));
    try {
      return LocalDate.of(
          year < 100 ? 2000 + year : year,
          Integer.parseInt(matcher.group("month")),
          Integer.parseInt(matcher.group("day")));
    } catch (DateTimeException notADate) {
      return null;
    }
  }
}
