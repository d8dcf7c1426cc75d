package io.tapelake.simulator;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * A simulated market with planted abuse, one weekday after another. The same seed, first date and
 * size always give the same bytes. Prices and good-till-cancel orders carry over from day to day.
 * Output is streamed, and memory follows the number of symbols. Not thread-safe.
 */
public final class Simulation {
  /** Made-up MICs. The first venue lists every symbol and holds the auctions. */
  public static final List<String> VENUES = List.of("DEMO", "DEMB");

  /** The venues' highest order-to-trade ratio by number, for an owner, a symbol and a day. */
  public static final int MAX_RATIO_BY_NUMBER = 200;

  /** The same by volume. */
  public static final int MAX_RATIO_BY_VOLUME = 10_000;

  public static final String ACCOUNTS_FILE = "accounts.csv";
  public static final String INSTRUMENTS_FILE = "instruments.csv";
  public static final String FIX_SENDER = "DEMOVENUE";
  public static final String FIX_TARGET = "DEMOFIRM";

  private static final int FIRST_YEAR = 2015;
  private static final int LAST_YEAR = 2099;

  private final long seed;
  private final Size size;
  private final Universe universe;
  private LocalDate date;

  /** The first day is this date or, if that is on a weekend, the Monday after. */
  public Simulation(long seed, LocalDate firstDate, Size size) {
    if (firstDate.getYear() < FIRST_YEAR || firstDate.getYear() > LAST_YEAR) {
      throw new TapelakeException(
          "Cannot simulate " + firstDate + ": give a date from " + FIRST_YEAR + " to " + LAST_YEAR);
    }

    this.seed = seed;
    this.size = size;
    this.universe = new Universe(new SplittableRandom(seed), size.symbols());
    this.date = weekdayFrom(firstDate);
  }

  /** The date of the day that is written next. */
  public LocalDate nextDate() {
    return date;
  }

  /** The firm's accounts, as {@code reference load accounts} reads them. */
  public String accountsCsv() {
    return universe.firm().csv();
  }

  /** The symbols, as {@code reference load instruments} reads them. */
  public String instrumentsCsv() {
    return universe.instrumentsCsv();
  }

  /** Writes {@link #ACCOUNTS_FILE} and {@link #INSTRUMENTS_FILE}, making the folder if need be. */
  public void writeReference(Path folder) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve(ACCOUNTS_FILE), accountsCsv());
    Files.writeString(folder.resolve(INSTRUMENTS_FILE), instrumentsCsv());
  }

  /** Writes the next day's {@link DayFiles}, over any that are there. */
  public DayReport writeNextDay(Path folder) throws IOException {
    Files.createDirectories(folder);
    DayFiles files = DayFiles.in(folder, date);
    try (OutputStream itch = Files.newOutputStream(files.itch());
        OutputStream secondItch = Files.newOutputStream(files.secondItch());
        OutputStream fix = Files.newOutputStream(files.fix());
        OutputStream ouch = Files.newOutputStream(files.ouch())) {
      DayReport report = writeNextDay(new DayStreams(itch, secondItch, fix, ouch));
      Files.writeString(files.truth(), report.truthCsv());
      return report;
    }
  }

  /** After a failure, this simulation cannot go on. */
  public DayReport writeNextDay(DayStreams streams) throws IOException {
    StreamWires wires = new StreamWires(streams, date);
    DayReport report = run(date, wires);
    wires.finish();
    return report;
  }

  /** A live session's name, which differs between simulations so that their numbers do too. */
  String session(LocalDate day) {
    int hash = Objects.hash(seed, size.symbols(), size.events(), size.episodes());
    return String.format(
        Locale.ROOT, "%1$ty%1$tm%1$td%2$04X", day, new SplittableRandom(hash).nextInt(0x10000));
  }

  DayReport run(LocalDate today, Wires wires) throws IOException {
    this.date = weekdayFrom(today.plusDays(1));
    SplittableRandom random =
        new SplittableRandom(new SplittableRandom(seed).nextLong() + today.toEpochDay());
    try {
      return new TradingDay(universe, size, today, random, wires).run();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static LocalDate weekdayFrom(LocalDate date) {
    int day = date.getDayOfWeek().getValue();
    return day > DayOfWeek.FRIDAY.getValue() ? date.plusDays(8L - day) : date;
  }
}
