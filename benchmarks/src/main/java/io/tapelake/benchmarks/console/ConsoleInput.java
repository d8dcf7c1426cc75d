package io.tapelake.benchmarks.console;

import io.tapelake.alerting.AlertLog;
import io.tapelake.alerting.AlertRows;
import io.tapelake.alerting.StoredAlerts;
import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.StandardDay;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Settings;
import io.tapelake.detection.Alert;
import io.tapelake.events.Column;
import io.tapelake.events.TapelakeException;
import io.tapelake.simulator.SyntheticDay;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Makes what the console is measured on. Run again with the same options, it adds nothing. */
@Command(
    name = "benchmarks/run console-input",
    description = "Adds made-up alerts to the demo's home for good, and writes a large day there.",
    mixinStandardHelpOptions = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class ConsoleInput implements Callable<Integer> {
  static final LocalDate DEMO_DAY = LocalDate.of(2026, 3, 2);
  static final int DAYS = 60;

  private static final LocalDate LARGE_DAY = DEMO_DAY.plusDays(1);
  private static final String VENUE = "SYNT";
  private static final int EVENTS_AN_ORDER = 400;

  @Spec private CommandSpec command;

  @Option(names = "--home", required = true, description = "One in which `demo` is running.")
  private Path home;

  @Option(names = "--alerts", description = "Default: ${DEFAULT-VALUE}.")
  private int alerts = 100_000;

  @Option(names = "--events", description = "ITCH messages. Default: ${DEFAULT-VALUE}.")
  private long events = 20_000_000;

  public static void main(String[] arguments) {
    System.exit(Commands.of(new ConsoleInput()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    Settings settings = Home.at(home).settings();
    List<Alert> originals = Files.isDirectory(home.resolve("demo")) ? demo(settings) : List.of();
    if (originals.isEmpty()) {
      throw new TapelakeException(
          "Cannot add made-up alerts to " + home + ": run `demo` in a new home, and give that.");
    }

    long added = 0;
    try (AlertLog log = new AlertLog(settings.kafka(), "alerts/benchmark")) {
      for (int day = 0; day < DAYS; day++) {
        added += log.publish(copies(originals, DAYS - day, (alerts + day) / DAYS));
      }
    }

    Path folder = Files.createDirectories(home.resolve("large-day"));
    SyntheticDay day = new SyntheticDay(1, StandardDay.SYMBOLS, events);
    String name = LARGE_DAY + ".venue-" + VENUE;
    try (OutputStream itch = Files.newOutputStream(folder.resolve(name + ".itch"));
        OutputStream fix = Files.newOutputStream(folder.resolve(name + ".fix"))) {
      day.writeItch(itch);
      day.writeFix(fix, LARGE_DAY, VENUE, Math.toIntExact(events / EVENTS_AN_ORDER));
    }

    command
        .commandLine()
        .getOut()
        .println(
            "Added %s versions of alerts. Now ingest the files in %s.".formatted(added, folder));
    return 0;
  }

  /** So many alerts of an earlier day, each with every version of one original. */
  static List<Alert> copies(List<Alert> originals, int daysBefore, int count) {
    List<List<Alert>> histories =
        List.copyOf(
            originals.stream()
                .collect(
                    Collectors.groupingBy(Alert::alertId, LinkedHashMap::new, Collectors.toList()))
                .values());
    LocalDate date = DEMO_DAY.minusDays(daysBefore);
    SplittableRandom random = new SplittableRandom(daysBefore);
    List<Alert> copies = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String id =
          "%s-%016x".formatted(DateTimeFormatter.BASIC_ISO_DATE.format(date), random.nextLong());
      long shiftNs =
          random.nextLong(Duration.ofHours(1).toNanos()) - Duration.ofDays(daysBefore).toNanos();
      for (Alert version : histories.get(random.nextInt(histories.size()))) {
        copies.add(
            AlertRows.alert(
                AlertRows.row(version)
                    .set(Column.ALERT_ID, id)
                    .set(Column.TRADING_DATE, date.toEpochDay())
                    .set(Column.START_NS, version.startNs() + shiftNs)
                    .set(Column.END_NS, version.endNs() + shiftNs)
                    .set(Column.TS_NS, version.decidedNs() + shiftNs)));
      }
    }

    return copies;
  }

  private static List<Alert> demo(Settings settings) {
    try (Lake lake = Lake.open(settings.catalog())) {
      return StoredAlerts.of(settings.kafka(), lake, DEMO_DAY);
    }
  }
}
