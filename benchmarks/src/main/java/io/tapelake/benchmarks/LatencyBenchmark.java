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
    name = "benchmarks/latency",
    description = "Times the live job from an event's intended send time to its alert or measure.",
    showDefaultValues = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class LatencyBenchmark implements Callable<Integer> {
  private static final String CLIENT = "benchmark";
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 2);
  // The local stack's defaults.
  private static final int SHARDS = 8;
  private static final LiveSettings LIVE =
      new LiveSettings("", Duration.ofMillis(500), Duration.ofSeconds(10), 1, null);
  private static final Duration SETTLE = Duration.ofSeconds(2);
  private static final int MOST_SETTLES = 30;

  @Spec private CommandSpec command;

  @Option(names = "--rate", description = "Events a second, over all feeds.")
  private int rate = 20_000;

  @Option(names = "--days", description = "How many simulated days are measured.")
  private int days = 5;

  @Option(names = "--warm-up-days", description = "Days before those, left out of the total.")
  private int warmUpDays = 3;

  @Option(names = "--events", description = "About how many ITCH messages a day has.")
  private long events = Size.DEFAULT.events();

  @Option(names = "--seed", description = "The simulator's seed.")
  private long seed = 1;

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
    try (TestBroker broker = new TestBroker(scratch.resolve("kafka"));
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
      job.request(LIVE);
      stateBytes(job);

      Engine check =
          new Engine(
              Thresholds.parse(LIVE.thresholds(), "the defaults"),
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
    print("| Day | Events | Alerts | p50 | p99 | Max | Measures | p50 | p99 | Max | State KiB |");
    print("| --- |" + " ---: |".repeat(10));
    Latencies allAlerts = new Latencies();
    Latencies allMeasures = new Latencies();
    long allEvents = 0;
    for (int number = 1 - warmUpDays; number <= days; number++) {
      LiveDay day = new LiveDay(simulation);
      day.feed(check);
      Timetable timetable = day.play(kafka, rate);
      awaitAlerts(job, readings, day.date);

      Latencies alerts = readings.takeAlerts(timetable);
      Latencies measures = readings.takeMeasures(timetable);
      print(
          "| %s | %,d | %s | %s | %,d |",
          number < 1 ? "Warm-up" : number,
          day.events(),
          alerts.cells(),
          measures.cells(),
          stateBytes(job) / 1024);
      if (number >= 1) {
        allAlerts.addAll(alerts);
        allMeasures.addAll(measures);
        allEvents += day.events();
      }
    }

    print("| All %d | %,d | %s | %s | |", days, allEvents, allAlerts.cells(), allMeasures.cells());
    print("%nTimes are milliseconds, at %,d events a second.", rate);
  }

  /** A job that is quick because it misses or invents alerts fails here. */
  private void awaitAlerts(ChildJvm job, Readings readings, LocalDate day)
      throws IOException, InterruptedException {
    for (int i = 0; i < MOST_SETTLES && !job.endsWithin(SETTLE); i++) {
      if (readings.versions().equals(expected)) {
        return;
      }
    }

    long missing = expected.stream().filter(id -> !readings.versions().contains(id)).count();
    throw new TapelakeException(
        "Cannot measure %s: the job gave %d alerts for the %d of a replay, and lacks %d of those.%n%s"
            .formatted(day, readings.versions().size(), expected.size(), missing, job.log()));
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
