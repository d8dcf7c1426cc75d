package io.tapelake.benchmarks;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Lake;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Holds the broker and the catalog, and gives each contender in turn the same empty table. */
@Command(
    name = "benchmarks/run",
    description = "Measures the archive job beside a stock Flink job on the same events.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class ArchiveBenchmark implements Callable<Integer> {
  private static final String CLIENT = "benchmark";
  private static final int SHARDS = 8;
  private static final int FEWEST_EVENTS = 100;

  @Spec private CommandSpec command;

  @Option(names = "--events", description = "The size of the simulated day.")
  private long events = 10_000_000;

  @Option(names = "--itch", description = "An ITCH 5.0 file, plain or .gz, to load instead.")
  private @Nullable Path itch;

  @Option(names = "--date", description = "The file's trading date, if its name has none.")
  private @Nullable LocalDate date;

  @Option(names = "--commit-seconds", description = "Every job's commit interval.")
  private int commitSeconds = 2;

  @Option(names = "--parallelism", description = "Every job's parallelism, from 1 to 8.")
  private int parallelism = 2;

  @Option(names = "--cold-only", description = "Leaves out the warm pass.")
  private boolean isColdOnly;

  @Option(names = "--stock-option", description = "A write option for the stock jobs' sink.")
  private Map<String, String> stockOptions = new HashMap<>();

  @Option(names = "--jvm-flag", description = "One more flag for every job's JVM.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--help", usageHelp = true, description = "Prints this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return Commands.of(new ArchiveBenchmark());
  }

  @Override
  public Integer call() throws Exception {
    require(events >= FEWEST_EVENTS, "Cannot simulate fewer than " + FEWEST_EVENTS + " events.");
    require(itch == null || Files.isRegularFile(itch), "Cannot find the file " + itch + ".");
    require(commitSeconds >= 1, "Cannot commit more often than once a second.");
    require(parallelism >= 1 && parallelism <= SHARDS, "Cannot use a parallelism outside 1 to 8.");
    Path scratch = Files.createTempDirectory("tapelake-benchmark");
    try (TestBroker broker = new TestBroker(scratch.resolve("kafka"));
        CatalogServer catalog =
            CatalogServer.start(
                scratch.resolve("catalog"), 0, Map.of(CLIENT, UUID.randomUUID().toString()))) {
      Setup setup =
          new Setup(
              new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "tapelake", SHARDS),
              catalog.settings(CLIENT),
              Duration.ofSeconds(commitSeconds),
              parallelism,
              Map.copyOf(stockOptions));
      long rows = publish(setup.kafka(), scratch);
      compare(setup, scratch, rows);
      return 0;
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  private long publish(KafkaSettings kafka, Path scratch) throws Exception {
    progress("Publishing the events");
    Topics.create(kafka, Duration.ofDays(7));
    Input input = itch == null ? Input.simulate(scratch, events) : new Input(itch, date);
    long rows = input.publish(kafka, this::progress);
    if (rows == 0) {
      throw new TapelakeException("Cannot measure anything with " + itch + ": it has no events.");
    }

    progress("Copying them to the stock jobs' topics");
    PeerTopics.fill(kafka);
    return rows;
  }

  private void compare(Setup setup, Path scratch, long rows)
      throws IOException, InterruptedException {
    try (Lake lake = Lake.open(setup.catalog());
        RESTCatalog catalog = setup.catalog().connect()) {
      List<Result> cold = new ArrayList<>();
      List<Result> warm = new ArrayList<>();
      for (Contender contender : Contender.values()) {
        Table table = emptyTable(catalog, lake);
        try (ContenderProcess process = new ContenderProcess(contender, jvmFlags, scratch)) {
          progress(contender.label() + ", cold");
          cold.add(new Result(contender, process.pass(setup, table, rows), Output.read(table)));
          if (!isColdOnly) {
            progress(contender.label() + ", warm");
            table = emptyTable(catalog, lake);
            warm.add(new Result(contender, process.pass(setup, table, rows), Output.read(table)));
          }
        }
      }

      Result.requireEqualRows(Stream.concat(cold.stream(), warm.stream()).toList(), rows);
      PrintWriter out = command.commandLine().getOut();
      out.println("Cold: from the launch of the JVM\n\n" + Result.report(cold));
      if (!isColdOnly) {
        out.println(
            "Warm: the same events again, by a new job in that JVM\n\n" + Result.report(warm));
      }

      out.flush();
    }
  }

  private static Table emptyTable(RESTCatalog catalog, Lake lake) {
    catalog.dropTable(Output.TABLE, /* purge= */ false);
    lake.createTables();
    return lake.table(EventTable.MARKET_DATA);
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
