package io.tapelake.benchmarks.stack;

import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.StandardDay;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plays trading days into a stack that is maintaining itself, and then overloads it. */
@Command(
    name = "benchmarks/run soak",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Watches memory and lag over a long run, on a local stack of its own.")
final class SoakBenchmark implements Callable<Integer> {
  // In the past, so that each day is closed as soon as it has been played.
  private static final LocalDate FIRST_DAY = LocalDate.of(2025, 3, 3);
  private static final int USUAL_MINUTES = 30;
  private static final String ALL_HEAPS = "All servers' live heap, MiB";
  private static final String MEDIAN = ", median";
  private static final String MAX = ", max";

  private final PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
  private final Sent sent = new Sent();

  @Option(names = "--minutes", description = "Of the steady rate.")
  int minutes = USUAL_MINUTES;

  @Option(names = "--days", description = "Trading days that are played in that time.")
  int dayCount = 10;

  @Option(names = "--rate", description = "Market events a second, roughly. Orders come on top.")
  int rate = 15_000;

  @Option(names = "--overload-events", description = "The size of the overload.")
  long overloadEvents = 10_000_000;

  @Option(names = "--overload-rate", description = "Events a second that are then offered.")
  int overloadRate = 5_000_000;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Changes a setting.")
  Map<String, String> changes = new LinkedHashMap<>();

  @Mixin Ageing ageing = new Ageing();

  public static void main(String[] arguments) {
    System.exit(Commands.of(new SoakBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    if (dayCount < Trend.FEWEST_DAYS || minutes < 1 || overloadEvents < 100 || overloadRate < 1) {
      throw new TapelakeException(
          "Cannot soak that: give at least 3 days, a minute, and an overload of 100 events.");
    }

    if (minutes < USUAL_MINUTES) {
      // A day is settled after ten intervals.
      changes.putIfAbsent("maintain.interval", 60 * minutes / USUAL_MINUTES + "s");
    }

    try (Stack stack = new Stack(changes)) {
      Path inputs = stack.inputs();
      long events = rate * dayLength().toSeconds();
      Size size = new Size(StandardDay.symbols(events), events, Size.DEFAULT.episodes());
      Simulation simulation = new Simulation(1, FIRST_DAY, size);
      simulation.writeReference(inputs);
      List<MarketDay> days = new ArrayList<>();
      while (days.size() < dayCount) {
        System.err.println("Simulating " + simulation.nextDate());
        days.add(new MarketDay(simulation, inputs));
      }

      Feed flood = Feed.simulate(inputs, simulation.nextDate(), overloadEvents);
      stack.up();
      try (ReferenceLoader loader = new ReferenceLoader(stack.settings().catalog())) {
        loader.load(read(ReferenceKind.ACCOUNTS, inputs.resolve(Simulation.ACCOUNTS_FILE)));
        loader.load(read(ReferenceKind.INSTRUMENTS, inputs.resolve(Simulation.INSTRUMENTS_FILE)));
      }

      ageing.apply(stack);
      soak(stack, days, new Overload(flood, overloadRate));
    }

    return 0;
  }

  private void soak(Stack stack, List<MarketDay> days, Overload overload)
      throws IOException, SQLException, InterruptedException {
    try (Lake lake = Lake.open(stack.settings().catalog());
        Watch watch = new Watch(stack, lake, sent)) {
      Trend trend = steady(stack, lake, days, watch);
      Instant flowEnd = Instant.now();
      out.printf("%s Changed settings: %s.%n%n", trend.table(), changes);
      out.printf(
          "From early to late in %d minutes, the live heap went %s MiB, the archive job's lag %s s"
              + " and the live job's %s s. The goal is that all stay flat.%n%n",
          minutes,
          change(trend, ALL_HEAPS),
          change(trend, Watch.ARCHIVE_LAG + MEDIAN),
          change(trend, Watch.LIVE_LAG + MEDIAN));
      out.printf("%s%n%n", TaskRecord.read(stack, flowEnd).table());
      out.printf("%s%n%n", overload.run(stack.settings().kafka(), lake, sent, watch));
      out.println(Completeness.require(stack, lake, sent));
      TaskRecord.read(stack, flowEnd).requireSuccess();
    }
  }

  private Trend steady(Stack stack, Lake lake, List<MarketDay> days, Watch watch)
      throws InterruptedException {
    KafkaSettings kafka = stack.settings().kafka();
    Processes processes = stack.processes();
    Trend trend = new Trend();
    long start = System.nanoTime();
    for (MarketDay day : days) {
      long dayStart = start;
      long sentBefore = sent.events();
      Processes.Cpu before = processes.cpu();
      // At the same point of each day, since the live job's state follows the market's.
      Future<Map<String, Double>> memory =
          Waits.start("memory", () -> memory(processes, dayStart + dayLength().toNanos() / 2));
      day.play(kafka, lake, dayStart, dayLength(), sent);
      start += dayLength().toNanos();
      Waits.until(start);

      Processes.Cpu after = processes.cpu();
      Watch.Readings readings = watch.take();
      Map<String, Double> figures = new LinkedHashMap<>();
      double seconds = (after.nanos() - before.nanos()) / 1e9;
      figures.put("Events a second", (sent.events() - sentBefore) / seconds);
      figures.put("Longest from due to Kafka, s", sent.takeDelaySeconds());
      for (String lag : List.of(Watch.ARCHIVE_LAG, Watch.LIVE_LAG)) {
        figures.put(lag + MEDIAN, readings.median(lag));
        figures.put(lag + MAX, readings.max(lag));
      }

      figures.put(Watch.CHECKPOINT + MAX, readings.max(Watch.CHECKPOINT));
      figures.putAll(Waits.result(memory));
      figures.put(Watch.MAINTAIN_RESIDENT + MAX, readings.max(Watch.MAINTAIN_RESIDENT));
      for (String name : after.seconds().keySet()) {
        figures.put("% of the machine's CPU: " + name, after.shareSince(before, name));
      }

      System.err.println(trend.add(figures));
      processes.requireAlive();
    }

    return trend;
  }

  private static Map<String, Double> memory(Processes processes, long atNanos) {
    Waits.until(atNanos);
    Map<String, Double> figures = new LinkedHashMap<>();
    double heaps = 0;
    for (String name : Processes.SERVERS) {
      figures.put(name + " resident, MiB", processes.residentMebibytes(name));
      double heap = processes.liveHeapMebibytes(name);
      figures.put(name + " live heap, MiB", heap);
      heaps += heap;
    }

    figures.put(ALL_HEAPS, heaps);
    return figures;
  }

  private Duration dayLength() {
    return Duration.ofMinutes(minutes).dividedBy(dayCount);
  }

  private static String change(Trend trend, String name) {
    return "from " + Trend.text(trend.early(name)) + " to " + Trend.text(trend.late(name));
  }

  private static ReferenceFile read(ReferenceKind kind, Path file) {
    return ReferenceFile.read(kind, file, CsvOptions.DETECT);
  }
}
