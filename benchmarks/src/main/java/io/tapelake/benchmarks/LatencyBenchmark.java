package io.tapelake.benchmarks;

import io.tapelake.alerting.LakeReference;
import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Engine;
import io.tapelake.detection.Thresholds;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.jobs.live.LiveSettings;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.Reference;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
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
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Holds the broker, the catalog, the feeds and the readers. The live job has a JVM of its own. */
@Command(
    name = "benchmarks/run latency",
    description = "Times the live job from an event's intended send time to its alert or measure.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class LatencyBenchmark implements Callable<Integer> {
  private static final String CLIENT = "benchmark";
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 2);
  // The local stack's defaults.
  private static final int SHARDS = 8;
  private static final Duration CHECKPOINTS = Duration.ofSeconds(10);
  private static final Duration SETTLE = Duration.ofSeconds(3);

  @Spec private CommandSpec command;

  @Option(names = "--rate", description = "Events a second, over all feeds.")
  private int rate = 20_000;

  @Option(names = "--days", description = "How many simulated days are measured.")
  private int days = 5;

  @Option(names = "--warm-up-days", description = "Days before those, left out of the total.")
  private int warmUpDays = 8;

  @Option(names = "--events", description = "About how many ITCH messages a day has.")
  private long events = Size.DEFAULT.events();

  @Option(names = "--seed", description = "The simulator's seed.")
  private long seed = 1;

  @Option(names = "--max-wait-ms", description = "How long the job waits for a silent feed.")
  private int maxWaitMs = 500;

  @Option(names = "--broker", paramLabel = "KEY=VALUE", description = "One more Kafka setting.")
  private Map<String, String> brokerSettings = new HashMap<>();

  @Option(names = "--jvm-flag", description = "One more flag for the job's JVM.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--help", usageHelp = true, description = "Prints this text.")
  boolean help;

  private final Set<String> expected = new HashSet<>();

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return Commands.of(new LatencyBenchmark());
  }

  @Override
  public Integer call() throws Exception {
    if (rate < 1 || days < 1 || warmUpDays < 0) {
      throw new ParameterException(
          command.commandLine(), "Cannot measure with a rate or a number of days below 1.");
    }

    Size size = new Size(Size.DEFAULT.symbols(), events, Size.DEFAULT.episodes());
    Simulation simulation = new Simulation(seed, FIRST_DAY, size);
    Path scratch = Files.createTempDirectory("tapelake-benchmark");
    String checkpoints = scratch.resolve("checkpoints").toUri().toString();
    try (TestBroker broker = new TestBroker(scratch.resolve("kafka"), brokerSettings);
        CatalogServer server =
            CatalogServer.start(
                scratch.resolve("catalog"), 0, Map.of(CLIENT, UUID.randomUUID().toString()));
        Lake lake = Lake.open(server.settings(CLIENT));
        ChildJvm job = new ChildJvm(LiveMain.class, checkpoints, jvmFlags, scratch)) {
      KafkaSettings kafka =
          new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "tapelake", SHARDS);
      Topics.create(kafka, Duration.ofDays(7));
      lake.createTables();
      loadReference(simulation, server.settings(CLIENT), scratch);
      job.request(kafka);
      job.request(server.settings(CLIENT));
      job.request(new LiveSettings("", Duration.ofMillis(maxWaitMs), CHECKPOINTS, 1, null));
      stateBytes(job);

      Engine check =
          new Engine(
              Thresholds.defaults(),
              new LakeReference(Reference.following(lake)),
              Alert.Source.LIVE,
              alert -> expected.add(Readings.version(alert)));
      try (Readings readings = new Readings(kafka)) {
        measure(simulation, kafka, job, check, readings);
      }

      return 0;
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  private void measure(
      Simulation simulation, KafkaSettings kafka, ChildJvm job, Engine check, Readings readings)
      throws IOException, InterruptedException {
    print(
        "| Day | Events | Alerts | p50 | p99 | Max | Measures | p50 | p99 | Max | State KiB | Differ |");
    print("| --- |" + " ---: |".repeat(11));
    Latencies allAlerts = new Latencies();
    Latencies allMeasures = new Latencies();
    long allEvents = 0;
    for (int number = 1 - warmUpDays; number <= days; number++) {
      LiveDay day = new LiveDay(simulation);
      expected.clear();
      day.feed(check);
      Timetable timetable = day.play(kafka, rate);
      job.endsWithin(SETTLE);
      long differences = differences(job, readings.versions(day.date));
      // A job that is quick because it misses or invents alerts fails here.
      if (number >= 1 && differences > 0) {
        throw new TapelakeException(
            "Cannot measure %s: %d alerts differ from the %d of a replay.%n%s"
                .formatted(day.date, differences, expected.size(), job.log()));
      }

      Latencies alerts = readings.takeAlerts(timetable);
      Latencies measures = readings.takeMeasures(timetable);
      print(
          "| %s | %,d | %s | %s | %,d | %d |",
          number < 1 ? "Warm-up" : number,
          day.events(),
          alerts.cells(),
          measures.cells(),
          stateBytes(job) / 1024,
          differences);
      if (number >= 1) {
        allAlerts.addAll(alerts);
        allMeasures.addAll(measures);
        allEvents += day.events();
      }
    }

    print(
        "| All %d | %,d | %s | %s | | |", days, allEvents, allAlerts.cells(), allMeasures.cells());
    allAlerts.addAll(allMeasures);
    print("%nTimes are milliseconds, at %,d events a second.", rate);
    print("Alerts and measures together: p99 %.0f.", allAlerts.millis(99));
  }

  /** Returns how many alerts only one of the job and a replay has, once no more are coming. */
  private long differences(ChildJvm job, Set<String> read) throws InterruptedException {
    for (int before = -1; before < read.size() && !read.equals(expected); ) {
      before = read.size();
      job.endsWithin(SETTLE);
    }

    return expected.stream().filter(id -> !read.contains(id)).count()
        + read.stream().filter(id -> !expected.contains(id)).count();
  }

  private static long stateBytes(ChildJvm job) throws IOException {
    job.request(LiveMain.STATE);
    Optional<String> bytes = job.reply(LiveMain.STATE);
    if (bytes.isEmpty()) {
      throw new TapelakeException("Cannot measure the live job: it died.\n" + job.log());
    }

    return Long.parseLong(bytes.get());
  }

  private static void loadReference(Simulation simulation, CatalogSettings catalog, Path folder)
      throws IOException {
    simulation.writeReference(folder);
    try (ReferenceLoader loader = new ReferenceLoader(catalog)) {
      Map.of(
              ReferenceKind.ACCOUNTS, Simulation.ACCOUNTS_FILE,
              ReferenceKind.INSTRUMENTS, Simulation.INSTRUMENTS_FILE)
          .forEach(
              (kind, file) ->
                  loader.load(ReferenceFile.read(kind, folder.resolve(file), CsvOptions.DETECT)));
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on this module's class path.
  private void print(String format, Object... values) {
    PrintWriter out = command.commandLine().getOut();
    out.println(String.format(Locale.ROOT, format, values));
    out.flush();
  }
}
