package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.ChildJvm;
import io.tapelake.benchmarks.OwnCpu;
import io.tapelake.benchmarks.Samples;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.iceberg.Table;

/** Times one contender's way from a file to committed rows, with a new broker for each run. */
final class Loads implements AutoCloseable {
  static final String HEADER =
      """
      | Way | Events a second | Wall s | Sender's CPU s | Broker's | Job's | Job's heap MiB |
      | --- | ---: | ---: | ---: | ---: | ---: | ---: |
      """;

  // These say how a row travelled. The peer does not fill extra.
  private static final Set<String> UNCOMPARED =
      Set.of("extra", "publish_ns", "kafka_topic", "kafka_partition", "kafka_offset");

  /** Times are in seconds. The broker's CPU includes the catalog's. */
  private record Run(double wall, double sender, double broker, double job, long heapBytes) {}

  /** The runs over one file. */
  static final class Series {
    private final String label;
    private final long events;
    private final List<Run> runs = new ArrayList<>();

    private Series(String label, long events) {
      this.label = label;
      this.events = events;
    }

    double seconds() {
      return Samples.of(runs, Run::wall).median();
    }

    String row() {
      return String.format(
          Locale.ROOT,
          "| %s | %s | %s | %.1f | %.1f | %.1f | %.0f |%n",
          label,
          Samples.of(runs, run -> events / run.wall()).text(0),
          Samples.of(runs, Run::wall).text(1),
          Samples.of(runs, Run::sender).median(),
          Samples.of(runs, Run::broker).median(),
          Samples.of(runs, Run::job).median(),
          Samples.of(runs, run -> (double) (run.heapBytes() >> 20)).median());
    }
  }

  private final Contender contender;
  private final JobOptions options;
  private final Path scratch;
  private final ContenderProcess process;

  Loads(Contender contender, JobOptions options, Path scratch) throws IOException {
    this.contender = contender;
    this.options = options;
    this.scratch = scratch;
    this.process = new ContenderProcess(contender, options.jvmFlags, scratch);
  }

  /** Every run's rows are counted. With {@code readsBack}, the last run's are also compared. */
  Series measure(String label, Path file, Agreement agreement, boolean readsBack) throws Exception {
    Series series = new Series(label, agreement.events());
    for (int run = 1; run <= options.runs; run++) {
      try (Rig rig = new Rig(scratch)) {
        Table table = rig.emptyTable();
        Run timed = load(rig.setup(options), file, table, agreement.events());
        series.runs.add(timed);
        options.progress(String.format(Locale.ROOT, "%s: %.1f s", label, timed.wall()));
        agreement.checkCount(label, Output.rowCount(table));
        if (readsBack && run == options.runs) {
          agreement.check(label, Output.read(table, UNCOMPARED));
        }
      }
    }

    return series;
  }

  @Override
  public void close() throws IOException {
    process.close();
  }

  private Run load(Setup setup, Path file, Table table, long events)
      throws IOException, InterruptedException {
    process.start(setup);
    Duration jobBefore = process.cpu();
    Duration brokerBefore = OwnCpu.used();
    long start = System.nanoTime();
    try (ChildJvm sender =
        new ChildJvm(SenderMain.class, contender.name(), options.jvmFlags, scratch)) {
      sender.request(new SenderMain.Order(setup, file.toString()));
      if (sender.reply(SenderMain.SENT).isEmpty()) {
        throw new TapelakeException("Cannot send " + file + ": " + sender.log());
      }

      process.awaitRows(table, events);
      return new Run(
          (System.nanoTime() - start) / 1e9,
          seconds(sender.cpu()),
          seconds(OwnCpu.since(brokerBefore)),
          seconds(process.cpu().minus(jobBefore)),
          process.stop());
    }
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1e3;
  }
}
