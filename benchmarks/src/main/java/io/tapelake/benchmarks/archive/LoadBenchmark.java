package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The whole way in, by the clock. */
@Command(
    name = "benchmarks/run load",
    description = "Times an ITCH file's way to committed rows, beside Juncture and the stock sink.",
    showDefaultValues = true,
    sortOptions = false)
final class LoadBenchmark implements Callable<Integer> {
  @Mixin private final JobOptions options = new JobOptions();

  @Option(names = "--alone", description = "Only runs Tapelake, as for a profile.")
  private boolean isAlone;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return Commands.of(new LoadBenchmark());
  }

  @Override
  public Integer call() throws Exception {
    options.check();
    Path scratch = Files.createTempDirectory("tapelake-benchmark");
    try {
      Path file = Input.simulate(scratch, options.events).file();
      Agreement agreement = new Agreement(options.events);
      Loads.Series ours;
      try (Loads loads = new Loads(Contender.ARCHIVE, options, scratch)) {
        ours = loads.measure("Tapelake", file, agreement, !isAlone);
      }

      if (isAlone) {
        options.print(Loads.HEADER + ours.row());
        return 0;
      }

      try (Loads loads = new Loads(Contender.STOCK, options, scratch)) {
        Loads.Series peer = loads.measure("Juncture and stock Flink", file, agreement, true);
        options.print(
            String.format(
                Locale.ROOT,
                "%s%nTapelake is %.1f times as fast. The goal is 6, and the aim a million events a"
                    + " second.%n%s",
                Loads.HEADER + ours.row() + peer.row(),
                peer.seconds() / ours.seconds(),
                agreement.summary()));
      }

      return 0;
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }
}
