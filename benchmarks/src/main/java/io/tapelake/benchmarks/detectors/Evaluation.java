package io.tapelake.benchmarks.detectors;

import io.tapelake.benchmarks.Commands;
import io.tapelake.detection.Thresholds;
import io.tapelake.simulator.Episode;
import io.tapelake.simulator.Size;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Prints recall and precision on simulated days, and the alert rate on real flow. */
@Command(
    name = "benchmarks/run detectors",
    description = "Scores the detectors on simulated days and on real flow with random owners.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class Evaluation implements Callable<Integer> {
  // Each holds a whole day in memory.
  private static final int THREADS = 2;

  private record Played(
      long seed, List<Episode> truth, Tape.Outcome withBook, Tape.Outcome fromDropCopy) {}

  @Spec private CommandSpec command;

  @Option(names = "--first-seed", description = "Seeds 1 to 10 were used for tuning.")
  private long firstSeed = 5001;

  @Option(names = "--days", description = "How many days, each with the next seed.")
  private int days = 20;

  @Option(names = "--deals", description = "How often to deal out each real file's orders.")
  private int deals = 200;

  @Option(names = "--thresholds", description = "A properties file, instead of the defaults.")
  private @Nullable Path thresholdsFile;

  @Option(names = "--data", description = "The folder of real files.")
  private Path data = SharedData.checkout().resolve("../shared/data").normalize();

  @Option(names = "--mistakes", description = "Also list each miss and each false alert.")
  private boolean mistakes;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return Commands.of(new Evaluation());
  }

  @Override
  public Integer call() throws IOException {
    if (days < 0 || deals < 0) {
      throw new ParameterException(command.commandLine(), "--days and --deals cannot be negative");
    }

    Thresholds thresholds =
        thresholdsFile == null ? Thresholds.defaults() : Thresholds.load(thresholdsFile);
    PrintWriter out = command.commandLine().getOut();
    if (days > 0) {
      simulated(thresholds, out);
    }

    if (deals > 0) {
      real(thresholds, out);
    }

    out.flush();
    return 0;
  }

  private void simulated(Thresholds thresholds, PrintWriter out) {
    Scores withBook = new Scores();
    Scores fromDropCopy = new Scores();
    long events = 0;
    long nanos = 0;
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    List<CompletableFuture<Played>> results =
        LongStream.range(firstSeed, firstSeed + days)
            .mapToObj(seed -> CompletableFuture.supplyAsync(() -> play(seed, thresholds), threads))
            .toList();
    threads.shutdown();
    for (CompletableFuture<Played> result : results) {
      Played day = result.join();
      withBook.add(day.seed(), day.truth(), day.withBook().open());
      fromDropCopy.add(day.seed(), day.truth(), day.fromDropCopy().open());
      events += day.withBook().events();
      nanos += day.withBook().nanos();
    }

    out.printf(
        Locale.ROOT,
        "Simulated, model-labelled days with seeds %d to %d: %,d events, at %,.0f a CPU-second.%n",
        firstSeed,
        firstSeed + days - 1,
        events,
        events * 1e9 / nanos);
    print("With the book (ITCH, OUCH and the drop copy)", withBook, out);
    print("From the drop copy alone", fromDropCopy, out);
    out.flush();
  }

  private static Played play(long seed, Thresholds thresholds) {
    try {
      SimulatedDay day = new SimulatedDay(seed, Size.DEFAULT);
      return new Played(seed, day.truth, day.withBook(thresholds), day.fromDropCopy(thresholds));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void print(String title, Scores scores, PrintWriter out) {
    out.printf("%n%s%n%n%s", title, scores.table());
    if (mistakes) {
      scores.mistakes.forEach(out::println);
    }
  }

  private void real(Thresholds thresholds, PrintWriter out) throws IOException {
    out.printf("%nReal flow dealt to 50 owners, %d times: spoofing and layering%n%n", deals);
    out.println("| File | Book | Events | Alerts in 10,000 events | Planted, caught |");
    out.println("| --- | --- | ---: | ---: | ---: |");
    for (boolean book : new boolean[] {true, false}) {
      Deals all = new Deals();
      for (String name : RealFlow.FILES) {
        if (!Files.exists(data.resolve(name))) {
          out.println("| " + name + " | not found in " + data + " | | | |");
          continue;
        }

        RealFlow flow = new RealFlow(data.resolve(name));
        Deals one = new Deals();
        for (long seed = firstSeed; seed < firstSeed + deals; seed++) {
          RealFlow.Result result = flow.deal(seed, book, thresholds);
          one.add(result);
          all.add(result);
          if (mistakes) {
            result.alerts().forEach(a -> out.println(a.summary() + " " + a.measurements()));
          }
        }

        one.print(name, book, out);
      }

      all.print("All", book, out);
    }
  }

  private final class Deals {
    private long events;
    private int alerts;
    private int planted;
    private int caught;

    void add(RealFlow.Result result) {
      events += result.events();
      alerts += result.alerts().size();
      planted++;
      caught += result.caught() ? 1 : 0;
    }

    void print(String name, boolean book, PrintWriter out) {
      out.printf(
          Locale.ROOT,
          "| %s | %s | %,d | %.2f | %d of %d |%n",
          name,
          book ? "yes" : "no",
          events / deals,
          alerts * 1e4 / Math.max(1, events),
          caught,
          planted);
    }
  }
}
