package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.RewriteMain;
import io.tapelake.benchmarks.RewriteRace;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Puts a day into Kafka, and gives each contender in turn the same empty table. */
@Command(
    name = "benchmarks/run archive",
    description = "Measures the archive job beside the stock sinks, from Kafka to Iceberg.",
    showDefaultValues = true,
    sortOptions = false)
final class ArchiveBenchmark implements Callable<Integer> {
  private static final int LOCAL_BUCKETS = 4;
  private static final int SETTLE_HEAP_MEGABYTES = 1024;

  @Mixin private final JobOptions options = new JobOptions();

  @Option(names = "--itch", description = "An ITCH 5.0 file, plain or .gz, to load instead.")
  private @Nullable Path itch;

  @Option(names = "--date", description = "The file's trading date, if its name has none.")
  private @Nullable LocalDate date;

  @Option(names = "--alone", description = "Only runs the archive job, as for a profile.")
  private boolean isAlone;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return Commands.of(new ArchiveBenchmark());
  }

  @Override
  public Integer call() throws Exception {
    options.check();
    options.require(
        itch == null || Files.isRegularFile(itch), "Cannot find the file " + itch + ".");
    Path scratch = Files.createTempDirectory("tapelake-benchmark");
    try (Rig rig = new Rig(scratch)) {
      options.progress("Publishing the events");
      Input input = itch == null ? Input.simulate(scratch, options.events) : new Input(itch, date);
      long events = input.publish(rig.kafka(), options::progress);
      if (events == 0) {
        throw new TapelakeException("Cannot measure anything with " + itch + ": it has no events.");
      }

      new Race(rig, scratch, events).run();
      return 0;
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  private final class Race {
    private final Rig rig;
    private final Path scratch;
    private final long events;
    private final Agreement agreement;
    private final ArchiveReport report;

    Race(Rig rig, Path scratch, long events) {
      this.rig = rig;
      this.scratch = scratch;
      this.events = events;
      this.agreement = new Agreement(events);
      this.report = new ArchiveReport(events);
    }

    void run() throws IOException, InterruptedException {
      Table landed = measure(Contender.ARCHIVE);
      if (isAlone) {
        return;
      }

      long settledBytes = settle(landed);
      options.progress("Copying the events to the peers' topics");
      PeerTopics.fill(rig.kafka());
      for (Contender peer : Contender.PEERS) {
        measure(peer);
      }

      options.print(report.text(settledBytes) + "\n" + agreement.summary());
    }

    /** Returns the last run's table. */
    private Table measure(Contender contender) throws IOException, InterruptedException {
      Table table = rig.emptyTable();
      long start = System.nanoTime();
      Duration cpuBefore = Duration.ZERO;
      try (ContenderProcess process = new ContenderProcess(contender, options.jvmFlags, scratch)) {
        for (int run = 1; ; run++) {
          process.start(rig.setup(options));
          process.awaitRows(table, events);
          Duration cpu = process.cpu().minus(cpuBefore);
          Duration wall = Duration.ofNanos(System.nanoTime() - start);
          long heap = process.stop();
          options.progress(
              report.add(
                  contender, new ArchiveReport.Run(cpu, wall, heap, RewriteRace.bytes(table))));
          agreement.checkCount(contender.label(), Output.rowCount(table));
          if (run == options.runs) {
            break;
          }

          table = rig.emptyTable();
          start = System.nanoTime();
          cpuBefore = process.cpu();
        }
      }

      if (!isAlone) {
        agreement.check(contender.label(), Output.read(table, Set.of()));
      }

      return table;
    }

    private long settle(Table table) throws IOException {
      options.progress("Settling the archive job's table");
      RewriteRace.rewrite(
          new RewriteMain.Order(
              rig.setup(options).catalog(),
              "settle",
              Output.TABLE.name(),
              Instant.now().plus(Duration.ofDays(2)),
              LOCAL_BUCKETS,
              scratch.toString()),
          SETTLE_HEAP_MEGABYTES);
      agreement.check("Settled", Output.read(table, Set.of()));
      return RewriteRace.bytes(table);
    }
  }
}
