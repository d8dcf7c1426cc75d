package io.tapelake.benchmarks.stack;

import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.Samples;
import io.tapelake.benchmarks.StandardDay;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.simulator.SyntheticDay;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times each event of a live feed, from when it is due until a Trino query has counted it. */
@Command(
    name = "benchmarks/run freshness",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Measures how soon Trino has a live feed's events, on a local stack of its own.")
final class FreshnessBenchmark implements Callable<Integer> {
  private static final int GOAL_SECONDS = 5;
  private static final Duration CONNECTING = Duration.ofSeconds(2);
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
  private final Sent sent = new Sent();

  @Option(names = "--events", description = "In all windows together.")
  long events = 20_000_000;

  @Option(names = "--runs", description = "Windows, one after another.")
  int runs = 5;

  @Option(names = "--rate", description = "Events a second.")
  int rate = 200_000;

  @Option(names = "--warm-up-seconds", description = "Of the same feed, before the first window.")
  int warmUpSeconds = 120;

  @Option(names = "--rest-ms", description = "Between the end of one query and the next.")
  int restMillis = 250;

  @Option(names = "--hot-symbol", description = "Gives one symbol half of the events.")
  boolean hasHotSymbol;

  @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Changes a setting.")
  Map<String, String> changes = new LinkedHashMap<>();

  @Mixin Ageing ageing = new Ageing();

  /** The state of things when a slot was due. */
  private record Mark(
      int slot, long sent, double delaySeconds, Processes.Cpu cpu, double liveLag) {}

  private record Window(Mark from, Mark to) {}

  public static void main(String[] arguments) {
    System.exit(Commands.of(new FreshnessBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    if (events < 1 || runs < 1 || rate < 1 || warmUpSeconds < 0 || restMillis < 0) {
      throw new TapelakeException("Cannot measure that: sizes must be above 0, and no time below.");
    }

    // The feed goes on after the last window, whose events would otherwise meet an idle machine.
    int slots = boundary(runs) + slots((long) GOAL_SECONDS * rate);
    try (Stack stack = new Stack(changes)) {
      System.err.println("Simulating the day");
      // Today, so that maintenance treats it as it does a live feed's.
      LocalDate today = LocalDate.now(ZoneOffset.UTC);
      long events = (long) slots * Sightings.SLOT;
      SyntheticDay day = hasHotSymbol ? StandardDay.withHotSymbol(events) : StandardDay.of(events);
      Feed feed = Feed.write(stack.inputs(), today, day);
      stack.up();
      ageing.apply(stack);
      try (Lake lake = Lake.open(stack.settings().catalog())) {
        measure(stack, lake, feed, slots);
        out.println(Completeness.require(stack, lake, sent));
      }
    }

    return 0;
  }

  private void measure(Stack stack, Lake lake, Feed feed, int slots) throws InterruptedException {
    KafkaSettings kafka = stack.settings().kafka();
    LiveJobProbe live = new LiveJobProbe(stack.flinkAddress());
    Schedule schedule = Schedule.steady(System.nanoTime() + CONNECTING.toNanos(), rate);
    Sightings sightings = new Sightings(slots, schedule);
    long deadline = schedule.dueNanos((long) slots * Sightings.SLOT, 0) + PATIENCE.toNanos();
    Future<Long> playing = Waits.start("feed", () -> feed.play(kafka, lake, schedule, sent));
    Future<List<Double>> polling = Waits.start("probe", () -> poll(stack, sightings, deadline));

    List<Mark> marks = new ArrayList<>();
    for (int i = 0; i <= runs && !playing.isDone(); i++) {
      int slot = boundary(i);
      Waits.until(schedule.dueNanos((long) slot * Sightings.SLOT, 0));
      Processes.Cpu cpu = stack.processes().cpu();
      Mark mark = new Mark(slot, sent.events(), sent.takeDelaySeconds(), cpu, live.lagSeconds());
      marks.add(mark);
      System.err.printf(
          "%s: %,d events sent, up to %.1f s late; the live job is %.1f s behind%n",
          i == 0 ? "Warm-up" : "Window " + i, mark.sent(), mark.delaySeconds(), mark.liveLag());
    }

    Waits.result(playing);
    List<Double> queries = Waits.result(polling);
    List<Window> windows = new ArrayList<>();
    for (int i = 1; i < marks.size(); i++) {
      windows.add(new Window(marks.get(i - 1), marks.get(i)));
    }

    report(windows, sightings, queries);
  }

  /** Returns how many seconds each query took, from the first window on. */
  private List<Double> poll(Stack stack, Sightings sightings, long deadline) throws SQLException {
    List<Double> seconds = new ArrayList<>();
    try (Connection trino = stack.trino();
        Statement statement = trino.createStatement()) {
      while (!sightings.isComplete()) {
        stack.processes().requireAlive();
        long started = System.nanoTime();
        if (started - deadline > 0) {
          throw new TapelakeException("Cannot find every event in Trino, long after it was due.");
        }

        Map<Integer, Long> counts = new HashMap<>();
        try (ResultSet result = statement.executeQuery(sightings.query())) {
          while (result.next()) {
            counts.put(result.getInt(1), result.getLong(2));
          }
        }

        long returned = System.nanoTime();
        counts.forEach((slot, count) -> sightings.counted(slot, count, returned));
        if (sent.events() >= (long) boundary(0) * Sightings.SLOT) {
          seconds.add((returned - started) / 1e9);
        }

        Waits.until(returned + Duration.ofMillis(restMillis).toNanos());
      }
    }

    return seconds;
  }

  private void report(List<Window> windows, Sightings sightings, List<Double> queries) {
    out.printf("| Figure | Median of %d windows (range) |%n| --- | ---: |%n", windows.size());
    for (int percent : List.of(50, 99, 100)) {
      String name = (percent == 100 ? "Max" : "p" + percent) + ", s";
      row(name, windows, 2, one -> sightings.seconds(one.from().slot(), one.to().slot(), percent));
    }

    row("Events a second into Kafka", windows, 0, FreshnessBenchmark::acceptedRate);
    row("Longest from due to Kafka, s", windows, 2, one -> one.to().delaySeconds());
    row("The live job's lag, s", windows, 1, one -> one.to().liveLag());
    for (String name : windows.get(0).to().cpu().seconds().keySet()) {
      String title = "% of the machine's CPU: " + name;
      row(title, windows, 0, one -> one.to().cpu().shareSince(one.from().cpu(), name));
    }

    out.printf(
        "%nA query took %s s, with %d ms between one and the next. Changed settings: %s.%n",
        Samples.of(queries, one -> one).text(2), restMillis, changes.isEmpty() ? "none" : changes);
    out.printf(
        Locale.ROOT,
        "At %,d events a second, the p99 of all %,d events is %.2f s. The goal is under %d s at 200,000.%n",
        rate,
        (long) (boundary(runs) - boundary(0)) * Sightings.SLOT,
        sightings.seconds(boundary(0), boundary(runs), 99),
        GOAL_SECONDS);
  }

  private void row(
      String name, List<Window> windows, int decimals, ToDoubleFunction<Window> figure) {
    out.printf("| %s | %s |%n", name, Samples.of(windows, figure).text(decimals));
  }

  private static double acceptedRate(Window window) {
    long nanos = window.to().cpu().nanos() - window.from().cpu().nanos();
    return (window.to().sent() - window.from().sent()) * 1e9 / nanos;
  }

  /** The first slot after so many windows. */
  private int boundary(int windows) {
    return slots((long) warmUpSeconds * rate) + windows * slots((events + runs - 1) / runs);
  }

  private static int slots(long events) {
    return Math.toIntExact((events + Sightings.SLOT - 1) / Sightings.SLOT);
  }
}
