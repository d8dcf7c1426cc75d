package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.StandardDay;
import io.tapelake.simulator.SyntheticDay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Tapelake's side of {@link LoadBenchmark}, beside itself on a smaller and on a lopsided day. */
@Command(
    name = "benchmarks/run scale",
    description = "Times a load beside one a tenth of its size, and one with a hot symbol.",
    showDefaultValues = true,
    sortOptions = false)
final class ScaleBenchmark implements Callable<Integer> {
  @Mixin private final JobOptions options = new JobOptions();

  ScaleBenchmark() {
    options.events = 100_000_000;
    options.runs = 3;
  }

  public static void main(String[] arguments) {
    System.exit(Commands.of(new ScaleBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    options.check();
    options.require(options.events >= 1000, "Cannot scale to fewer than 1000 events.");
    long tenth = options.events / 10;
    Path scratch = Files.createTempDirectory("tapelake-benchmark");
    try (Loads loads = new Loads(Contender.ARCHIVE, options, scratch)) {
      // The large day goes first, so that it is the one to pay for a cold job.
      Loads.Series large =
          measure(loads, scratch, "", options.events, StandardDay.of(options.events));
      Loads.Series small = measure(loads, scratch, "", tenth, StandardDay.of(tenth));
      Loads.Series hot =
          measure(loads, scratch, ", hot symbol", tenth, StandardDay.withHotSymbol(tenth));
      options.print(
          String.format(
              Locale.ROOT,
              "%s%nTen times the events take %.1f times as long; the goal is at most 11.%n"
                  + "With half of them in one symbol, they take %.2f times as long.",
              Loads.HEADER + large.row() + small.row() + hot.row(),
              large.seconds() / small.seconds(),
              hot.seconds() / small.seconds()));
      return 0;
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  private static Loads.Series measure(
      Loads loads, Path scratch, String remark, long events, SyntheticDay day) throws Exception {
    String label = String.format(Locale.ROOT, "%,d events%s", events, remark);
    return loads.measure(label, Input.write(scratch, day).file(), new Agreement(events), false);
  }
}
