package io.tapelake.benchmarks.fix;

import com.google.protobuf.ByteString;
import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.OwnCpu;
import io.tapelake.benchmarks.Samples;
import io.tapelake.benchmarks.StandardDay;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.TapelakeException;
import io.tapelake.fix.FixLog;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import quickfix.ConfigError;

/**
 * Turns one simulated FIX log, held in memory, into events by both sides in turn. A first pass of
 * each compares every column and warms the JVM up. The timed passes have a lighter sink.
 */
@Command(
    name = "benchmarks/run fix",
    description = "Times the FIX decoder beside QuickFIX/J making the same events.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class FixBenchmark implements Callable<Integer> {
  private static final int GOAL = 3;
  private static final LocalDate DAY = LocalDate.of(2025, 3, 3);

  // The simulator's mean is a little higher, so a log has at least the events that were asked for.
  private static final double EVENTS_PER_ORDER = 6.1;

  // A log of more would not fit in the 2 GB that a ByteString can hold.
  private static final int MAX_LOG_EVENTS = 6_000_000;

  @Spec private CommandSpec command;

  @Option(names = "--events", description = "About how many events each side makes over all runs.")
  private long events = 20_000_000;

  @Option(names = "--runs", description = "Timed passes of each side over the log.")
  private int runs = 5;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  private interface Pass {
    void run() throws IOException;
  }

  /** The CPU seconds of each side. */
  private record Run(double ours, double peer, double parsing) {}

  public static void main(String[] arguments) {
    System.exit(Commands.of(new FixBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, ConfigError {
    if (runs < 1 || events / runs < 1000 || events / runs > MAX_LOG_EVENTS) {
      throw new TapelakeException(
          String.format(
              Locale.ROOT,
              "Cannot spread %,d events over %d runs: a run takes 1,000 to %,d",
              events,
              runs,
              MAX_LOG_EVENTS));
    }

    PrintWriter progress = command.commandLine().getErr();
    progress.println("Simulating the log");
    ByteString log = simulate(events / runs);
    QuickFixLog quickFix = new QuickFixLog();
    progress.println("Comparing every column");
    Sums expected = decode(log, Sums.full());
    map(quickFix, log, Sums.full()).requireSame(expected, "QuickFIX/J");

    Pass ours = () -> decode(log, Sums.light()).requireSame(expected, "the decoder");
    Pass peer = () -> map(quickFix, log, Sums.light()).requireSame(expected, "QuickFIX/J");
    Pass parsing = () -> quickFix.read(log.newInput(), (message, line) -> {});
    List<Run> results = new ArrayList<>();
    for (int run = 1; run <= runs; run++) {
      progress.println("Run " + run + " of " + runs);
      results.add(new Run(cpuSeconds(ours), cpuSeconds(peer), cpuSeconds(parsing)));
    }

    report(results, expected.count(), log.size());
    return 0;
  }

  static ByteString simulate(long events) throws IOException {
    ByteString.Output log = ByteString.newOutput();
    // That is the size of the day's ITCH feed, which is not written.
    StandardDay.of(Integer.MAX_VALUE).writeFix(log, DAY, "DEMO", (int) (events / EVENTS_PER_ORDER));
    return log.toByteString();
  }

  static Sums decode(ByteString log, Sums sums) throws IOException {
    new FixLog().decode(log.newInput(), DecodeOptions.of("simulated.log"), sums);
    return sums;
  }

  static Sums map(QuickFixLog quickFix, ByteString log, Sums sums) throws IOException {
    quickFix.read(log.newInput(), new QuickFixEvents(sums));
    return sums;
  }

  private static double cpuSeconds(Pass pass) throws IOException {
    // No side pays for the garbage of the one before.
    System.gc();
    Duration before = OwnCpu.used();
    pass.run();
    return OwnCpu.since(before).toNanos() / 1e9;
  }

  private void report(List<Run> results, long count, long bytes) {
    Samples ours = Samples.of(results, run -> count / run.ours());
    Samples peer = Samples.of(results, run -> count / run.peer());
    Samples parsing = Samples.of(results, run -> count / run.parsing());
    PrintWriter out = command.commandLine().getOut();
    out.printf(
        Locale.ROOT,
        """
        | FIX bytes to events | Events per CPU-second |
        | --- | ---: |
        | Tapelake's decoder | %s |
        | QuickFIX/J, making the same events | %s |
        | QuickFIX/J, only parsing | %s |

        The decoder is %.2f times as fast as QuickFIX/J making the same events, and the goal is %d \
        (%d runs over one log of %,d events and %,d MB).
        """,
        ours.text(0),
        peer.text(0),
        parsing.text(0),
        ours.median() / peer.median(),
        GOAL,
        runs,
        count,
        bytes / 1_000_000);
    out.flush();
  }
}
