package io.tapelake.benchmarks.itch;

import com.sun.management.ThreadMXBean;
import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.OwnCpu;
import io.tapelake.benchmarks.Samples;
import io.tapelake.benchmarks.StandardDay;
import io.tapelake.benchmarks.itch.BookDigest.State;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Has both contenders in turn build every symbol's book from the same day in memory. */
@Command(
    name = "benchmarks/run itch",
    description = "Measures ITCH bytes to order-by-order books, beside Juncture.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class ItchBenchmark implements Callable<Integer> {
  private static final int COMPARISONS = 10;
  private static final double GOAL = 2.5;

  // The day is one array.
  private static final long MOST_EVENTS = 60_000_000;
  private static final long FEWEST_EVENTS = 100;

  private record Run(long cpuNanos, long allocatedBytes) {}

  @Spec private CommandSpec command;

  @Option(names = "--events", description = "The size of the simulated day.")
  private long events = 20_000_000;

  @Option(names = "--runs", description = "Timed passes of each side.")
  private int runs = 5;

  @Option(names = "--help", usageHelp = true, description = "Prints this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(Commands.of(new ItchBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    require(
        events >= FEWEST_EVENTS && events <= MOST_EVENTS,
        "Cannot simulate "
            + events
            + " events: give "
            + FEWEST_EVENTS
            + " to "
            + MOST_EVENTS
            + ".");
    require(runs >= 1, "Cannot make fewer than one run.");
    progress("Simulating the day");
    byte[] day = simulate(events);
    progress("Comparing the books, which also warms up");
    List<State> states = states(new JunctureBooks(), day, events / COMPARISONS);
    requireSame(states, states(new TapelakeBooks(), day, events / COMPARISONS));
    State close = states.get(states.size() - 1);
    List<Run> ours = new ArrayList<>();
    List<Run> theirs = new ArrayList<>();
    for (int run = 1; run <= runs; run++) {
      progress("Run " + run + " of " + runs);
      ours.add(time(new TapelakeBooks(), day, close));
      theirs.add(time(new JunctureBooks(), day, close));
    }

    report(ours, theirs, close);
    return 0;
  }

  static byte[] simulate(long events) throws IOException {
    // A growing buffer would need three times the day's memory.
    Path file = Files.createTempFile("tapelake-benchmark", ".itch");
    try {
      return Files.readAllBytes(StandardDay.writeItch(StandardDay.of(events), file));
    } finally {
      Files.delete(file);
    }
  }

  /** The books after every so many messages, and at the end. */
  static List<State> states(Books books, byte[] day, long every) throws IOException {
    List<State> states = new ArrayList<>();
    books.replay(day, every, () -> states.add(BookDigest.of(books)));
    states.add(BookDigest.of(books));
    return states;
  }

  static void requireSame(List<State> expected, List<State> found) {
    if (!found.equals(expected)) {
      throw new TapelakeException(
          "Cannot compare the speeds: the books differ. " + expected + " is not " + found + ".");
    }
  }

  private static Run time(Books books, byte[] day, State close) throws IOException {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    // Neither side pays for the other's garbage.
    System.gc();
    long bytes = threads.getCurrentThreadAllocatedBytes();
    Duration cpu = OwnCpu.used();
    books.replay(day, Long.MAX_VALUE, () -> {});
    Run run =
        new Run(OwnCpu.since(cpu).toNanos(), threads.getCurrentThreadAllocatedBytes() - bytes);
    requireSame(List.of(close), List.of(BookDigest.of(books)));
    return run;
  }

  private void report(List<Run> ours, List<Run> theirs, State close) {
    PrintWriter out = command.commandLine().getOut();
    out.println(
        "| Books by | Messages per CPU-second | CPU ns a message | Bytes allocated a message |");
    out.println("| --- | ---: | ---: | ---: |");
    out.println(row("Tapelake", ours));
    out.println(row("Juncture with JDK collections", theirs));
    out.printf(
        Locale.ROOT,
        "%nTapelake is %.2f times as fast, and the goal is %.1f. The books were the same at %d"
            + " points in %,d messages, and ended with %,d orders.%n",
        Samples.of(theirs, Run::cpuNanos).median() / Samples.of(ours, Run::cpuNanos).median(),
        GOAL,
        COMPARISONS,
        events,
        close.orders());
    out.flush();
  }

  private String row(String contender, List<Run> all) {
    return "| %s | %s | %s | %s |"
        .formatted(
            contender,
            Samples.of(all, run -> 1e9 * events / run.cpuNanos()).text(0),
            Samples.of(all, run -> (double) run.cpuNanos() / events).text(0),
            Samples.of(all, run -> (double) run.allocatedBytes() / events).text(1));
  }

  private void progress(String line) {
    command.commandLine().getErr().println(line);
  }

  private void require(boolean condition, String refusal) {
    if (!condition) {
      throw new ParameterException(command.commandLine(), refusal);
    }
  }
}
