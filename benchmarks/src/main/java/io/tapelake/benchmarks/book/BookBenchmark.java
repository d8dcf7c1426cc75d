package io.tapelake.benchmarks.book;

import io.tapelake.benchmarks.Commands;
import io.tapelake.compaction.Task;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.LocalStack;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Trino;
import io.tapelake.queries.book.BookCheckpoints;
import io.tapelake.queries.book.Books;
import io.tapelake.queries.book.Instrument;
import io.tapelake.queries.book.Ladder;
import io.tapelake.queries.book.TradingDay;
import io.tapelake.tables.Lake;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * Times look-ups of the busiest symbol's whole book. Each asks the catalog for both tables, judges
 * the checkpoints, reads its rows and formats every level: no result is kept.
 */
@Command(
    name = "benchmarks/run book",
    description = "Times order-book look-ups on a loaded day, beside the equivalent Trino query.",
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
public final class BookBenchmark implements Callable<Integer> {
  private static final LocalTime MORNING = LocalTime.of(9, 35);
  private static final LocalTime AFTERNOON = LocalTime.of(15, 59);
  private static final int WARM_UPS = 200;
  private static final int LOOK_UPS = 41;
  private static final int SLOW_WARM_UPS = 5;
  private static final int SLOW_RUNS = 7;

  // The instants around 15:59 then end at the close.
  private static final long STEP_NS = Duration.ofSeconds(3).toNanos();

  @Spec private CommandSpec command;

  @Option(names = "--home", required = true, description = "The home of a running stack.")
  private Path home;

  @Option(names = "--date", required = true, description = "A day that is loaded and settled.")
  private LocalDate date;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  private BookBenchmark() {}

  public static void main(String[] arguments) {
    System.exit(Commands.of(new BookBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() {
    new LocalStack(Home.at(home)).requireRunning();
    Settings settings = Home.at(home).settings();
    try (Lake lake = Lake.open(settings.catalog());
        Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties())) {
      makeCheckpoints(lake);
      Instrument busiest = busiest(trino);
      TradingDay day = new TradingDay(date);
      Books books = new Books(lake);
      LongFunction<List<List<String>>> lookUp = atNs -> levels(books, busiest, atNs);
      long[] instants = {day.at(MORNING), day.at(AFTERNOON)};
      for (long atNs : instants) {
        requireSame(trino, busiest, atNs, lookUp.apply(atNs));
      }

      for (int i = 0; i < WARM_UPS; i++) {
        Object unused = lookUp.apply(instants[0] + (instants[1] - instants[0]) / WARM_UPS * i + 1);
      }

      say("%n| Way | 09:35, ms | 15:59, ms |%n| --- | ---: | ---: |");
      double[] exact = row("Look-up", instants, LOOK_UPS, 0, lookUp);
      double[] around = row("Look-up, within a minute of it", instants, LOOK_UPS, STEP_NS, lookUp);
      Books plain = Books.withoutCheckpoints(lake);
      slowRow("Look-up without checkpoints", instants, atNs -> levels(plain, busiest, atNs));
      double trinoMs = Double.MAX_VALUE;
      for (TrinoBook way : TrinoBook.values()) {
        String name = "Trino, " + way.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        trinoMs =
            Math.min(trinoMs, slowRow(name, instants, atNs -> way.levels(trino, busiest, atNs))[1]);
      }

      say("%nMedians, with the range in brackets. Times of day are New York's.");
      verdict("At 15:59", exact, trinoMs);
      verdict("Around 15:59", around, trinoMs);
    }

    return 0;
  }

  private void makeCheckpoints(Lake lake) {
    for (Task task : new BookCheckpoints(lake).due(Instant.now())) {
      if (date.equals(task.day())) {
        long start = System.nanoTime();
        String done = task.work().get();
        say("Checkpoints: %s in %.1f s.", done, (System.nanoTime() - start) / 1e9);
      }
    }
  }

  private Instrument busiest(Trino trino) {
    Lines lines = new Lines();
    trino.query(
        """
        SELECT venue, symbol, count(*), sum(count(*)) OVER () FROM market_data
        WHERE trading_date = CAST(? AS date) GROUP BY 1, 2 ORDER BY symbol IS NULL, 3 DESC, 1, 2
        LIMIT 1""",
        List.of(date.toString()),
        lines);
    if (lines.rows.isEmpty()) {
      throw new TapelakeException("Cannot time " + date + ": market_data has no rows for it.");
    }

    List<String> row = lines.rows.get(0);
    say(
        "%s at %s has %,d of the day's %,d events.",
        row.get(1), row.get(0), Long.parseLong(row.get(2)), Long.parseLong(row.get(3)));
    return new Instrument(row.get(0), row.get(1));
  }

  private void requireSame(Trino trino, Instrument instrument, long atNs, List<List<String>> ours) {
    Instant at = Instant.ofEpochSecond(0, atNs);
    for (TrinoBook way : TrinoBook.values()) {
      if (ours.isEmpty() || !ours.equals(way.levels(trino, instrument, atNs))) {
        throw new TapelakeException(
            "Cannot time the book at " + at + ": it is empty, or Trino gives another.");
      }
    }

    say("At %s, the look-up and Trino give the same %,d levels.", at, ours.size());
  }

  private static List<List<String>> levels(Books books, Instrument instrument, long atNs) {
    Lines lines = new Lines();
    new Ladder(books.current().book(instrument, atNs).book(), 0).byLevel(null, lines);
    return lines.rows;
  }

  private double[] slowRow(String name, long[] instants, LongFunction<?> way) {
    for (int i = 0; i < SLOW_WARM_UPS; i++) {
      for (long atNs : instants) {
        Object unused = way.apply(atNs);
      }
    }

    return row(name, instants, SLOW_RUNS, 0, way);
  }

  /** Gives each instant's median. The instants take turns, so that a busy spell hits them alike. */
  private double[] row(String name, long[] instants, int runs, long stepNs, LongFunction<?> way) {
    double[][] millis = new double[instants.length][runs];
    for (int run = 0; run < runs; run++) {
      for (int i = 0; i < instants.length; i++) {
        long start = System.nanoTime();
        Object unused = way.apply(instants[i] + (run - runs / 2) * stepNs);
        millis[i][run] = (System.nanoTime() - start) / 1e6;
      }
    }

    double[] medians = new double[instants.length];
    StringBuilder cells = new StringBuilder();
    for (int i = 0; i < instants.length; i++) {
      Arrays.sort(millis[i]);
      medians[i] = millis[i][runs / 2];
      cells.append(
          String.format(
              Locale.ROOT,
              " %.1f (%.1f to %.1f) |",
              medians[i],
              millis[i][0],
              millis[i][runs - 1]));
    }

    say("| %s |%s", name, cells);
    return medians;
  }

  private void verdict(String when, double[] medians, double trinoMs) {
    say(
        "%s: %.1f times as fast as Trino's quicker query (target: 10 or more), %.2f times the"
            + " morning's time (2 or less), %.1f ms (under 100).",
        when, trinoMs / medians[1], medians[1] / medians[0], medians[1]);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void say(String format, Object... values) {
    PrintWriter out = command.commandLine().getOut();
    out.println(String.format(Locale.ROOT, format, values));
    out.flush();
  }
}
