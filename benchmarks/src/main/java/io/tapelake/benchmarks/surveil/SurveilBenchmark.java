package io.tapelake.benchmarks.surveil;

import io.tapelake.benchmarks.ChildJvm;
import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.Samples;
import io.tapelake.benchmarks.StandardDay;
import io.tapelake.benchmarks.surveil.SurveilMain.Raised;
import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.TapelakeException;
import io.tapelake.simulator.Size;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Stores a day with planted abuse, and has one new JVM after another judge it. */
@Command(
    name = "benchmarks/run surveil",
    description = "Measures the detectors over a stored day.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class SurveilBenchmark implements Callable<Integer> {
  private static final String CLIENT = "benchmark";
  private static final int FEWEST_EVENTS_A_SYMBOL = 250;
  private static final int PARALLELISM = 2;

  private record Run(double cpuSeconds, double wallSeconds, Raised raised) {}

  @Spec private CommandSpec command;

  @Option(
      names = "--events",
      description = "ITCH messages, roughly. The firm's orders add to them.")
  private long events = 20_000_000;

  @Option(names = "--runs", description = "How many JVMs run the job.")
  private int runs = 5;

  @Option(names = "--jvm-flag", description = "One more flag for the job's JVM.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--help", usageHelp = true, description = "Prints this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(Commands.of(new SurveilBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (runs < 1) {
      throw new ParameterException(command.commandLine(), "Cannot make fewer than one run.");
    }

    int symbols = (int) Math.max(1, Math.min(StandardDay.SYMBOLS, events / FEWEST_EVENTS_A_SYMBOL));
    Size size = new Size(symbols, events, Size.DEFAULT.episodes());
    Path scratch = Files.createTempDirectory("tapelake-benchmark");
    try (CatalogServer server =
        CatalogServer.start(
            scratch.resolve("catalog"), 0, Map.of(CLIENT, UUID.randomUUID().toString()))) {
      progress("Simulating and storing the day");
      CatalogSettings catalog = server.settings(CLIENT);
      StoredDay day = StoredDay.store(catalog, size, scratch.resolve("day"));
      List<Run> all = new ArrayList<>();
      for (int run = 1; run <= runs; run++) {
        progress("Run " + run + " of " + runs);
        all.add(run(new SurveilMain.Order(catalog, day.date(), PARALLELISM), scratch));
      }

      report(day, all, agreed(all.stream().map(Run::raised).toList()));
      return 0;
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  /** What every run raised. */
  static Raised agreed(List<Raised> raised) {
    if (raised.stream().distinct().count() > 1) {
      throw new TapelakeException("Cannot trust the runs: their alerts differ. " + raised);
    } else if (raised.get(0).alerts() == 0) {
      throw new TapelakeException("Cannot trust the runs: they raised no alert.");
    }

    return raised.get(0);
  }

  private Run run(SurveilMain.Order order, Path scratch) throws IOException {
    long start = System.nanoTime();
    try (ChildJvm child = new ChildJvm(SurveilMain.class, "", jvmFlags, scratch)) {
      child.request(order);
      Optional<String> reply = child.reply(SurveilMain.DONE);
      if (reply.isEmpty()) {
        throw new TapelakeException("Cannot measure the detectors: the job died.\n" + child.log());
      }

      return new Run(
          child.cpu().toNanos() / 1e9,
          (System.nanoTime() - start) / 1e9,
          Raised.parse(reply.get()));
    }
  }

  private void report(StoredDay day, List<Run> all, Raised raised) {
    Samples speed = Samples.of(all, run -> day.events() / run.cpuSeconds());
    PrintWriter out = command.commandLine().getOut();
    out.println("| Job | Events per CPU-second | CPU s | Wall s |");
    out.println("| --- | ---: | ---: | ---: |");
    out.printf(
        "| `surveil` | %s | %s | %s |%n",
        speed.text(0),
        Samples.of(all, Run::cpuSeconds).text(1),
        Samples.of(all, Run::wallSeconds).text(1));
    out.printf(
        Locale.ROOT,
        "%n`surveil` reads %,.0f stored events per CPU-second, for which no goal is set. From %,d"
            + " rows of market_data and %,d of orders, every run raised the same %,d alerts.%n",
        speed.median(),
        day.marketEvents(),
        day.orderEvents(),
        raised.alerts());
    out.flush();
  }

  private void progress(String line) {
    command.commandLine().getErr().println(line);
  }
}
