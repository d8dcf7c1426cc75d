package io.tapelake.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.audit.AuditEvent.Outcome;
import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.tables.Journal;
import io.tapelake.tables.Lake;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectorTest {
  private static final Map<String, String> CLIENTS = Map.of("id", "secret");

  @TempDir private Path folder;
  private final List<String> warnings = new ArrayList<>();
  private Instant now = Instant.now();
  private CatalogServer server;
  private Lake lake;
  private Spool spool;
  private Collector collector;

  @BeforeEach
  void start() {
    this.server = CatalogServer.start(folder.resolve("catalog"), 0, CLIENTS);
    this.lake = Lake.open(server.settings("id"));
    lake.catalog().createNamespace(Namespace.of(Lake.SCHEMA));
    AuditTable.createTables(lake);
    this.spool = new Spool(folder.resolve("spool"), "test");
    this.collector = newCollector();
  }

  @AfterEach
  void stop() {
    collector.close();
    lake.close();
    server.close();
  }

  @Test
  void detailsBecomeColumnsWithinBoundsAndWithoutSecrets() {
    spool.record(
        read("/v1/alerts?password=hunter2&day=1")
            .with("sql", "x".repeat(100_000))
            .with("snapshots", "orders=1\nalerts=2")
            .with("reason", "redis://me:hunter2@host is away \ud83d")
            .with("Authorization", "Basic hunter2")
            .with("status", "200"));
    collector.collect();

    Record row = rows().get(0);
    assertThat(row.getField("object")).isEqualTo("/v1/alerts?password=***&day=1");
    assertThat((String) row.getField("sql")).hasSize(65_536).endsWith("from 100000 characters]");
    assertThat(row.getField("snapshots")).isEqualTo(List.of("orders=1", "alerts=2"));
    assertThat(row.getField("reason")).isEqualTo("redis://me:***@host is away ?");
    assertThat(row.getField("details")).isEqualTo(Map.of("Authorization", "***", "status", "200"));
  }

  @Test
  void aDeathBetweenTheCommitAndTheDeletionDoublesNothing() throws IOException {
    spool.record(read("first"));
    Path file = waiting().get(0);
    byte[] content = Files.readAllBytes(file);
    collector.collect();
    Files.write(file, content);
    spool.record(read("second"));

    assertThat(collector.collect()).isEqualTo(1);
    assertThat(column("object")).containsExactlyInAnyOrder("first", "second");
    assertThat(waiting()).isEmpty();
  }

  @Test
  void eventsWaitThroughAnOutage() {
    spool.record(read("before"));
    collector.collect();
    server.close();
    spool.record(read("during"));

    assertThatThrownBy(collector::collect).hasMessageContaining("where they wait");
    this.server = CatalogServer.start(folder.resolve("catalog"), server.uri().getPort(), CLIENTS);
    collector.collect();
    assertThat(column("object")).containsExactlyInAnyOrder("before", "during");
  }

  @Test
  void rivalCollectorsAddEachEventOnce() {
    List<String> objects = IntStream.range(0, 30).mapToObj(Integer::toString).toList();
    objects.forEach(object -> spool.record(read(object)));
    Stream.generate(this::newCollector)
        .limit(3)
        .map(
            rival ->
                CompletableFuture.runAsync(
                    () -> {
                      try (rival) {
                        rival.collect();
                      }
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(column("object")).containsExactlyInAnyOrderElementsOf(objects);
  }

  @Test
  void aKilledProcessLosesNothingThatItRecorded() throws Exception {
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Writer.class.getName(),
                spool.folder().toString(),
                server.uri().toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<String> acknowledged;
    try (BufferedReader lines = writer.inputReader(UTF_8)) {
      acknowledged = lines.lines().limit(45).toList();
      writer.destroyForcibly().waitFor();
    }

    this.now = Instant.now().plusSeconds(61);
    collector.collect();
    assertThat(acknowledged).hasSize(45);
    assertThat(column("object")).containsAll(acknowledged).contains("all").doesNotHaveDuplicates();
  }

  @Test
  void onlyWhatHasNotEndedLeavesAStartedRow() {
    spool.start(read("quick")).accept(read("quick"));
    spool.start(read("killed"));
    collector.collect();
    assertThat(column("object")).containsExactly("quick");

    this.now = Instant.now().plusSeconds(61);
    collector.collect();
    assertThat(rows())
        .map(row -> row.getField("object") + " " + row.getField("outcome"))
        .containsExactlyInAnyOrder("quick ALLOWED", "killed STARTED");
  }

  @Test
  void aStateIsRecordedOncePerChangeEvenAfterADeath() throws IOException {
    spool.state("owner", "rules", "");
    spool.state("owner", "rules", "a=1\n");
    spool.state("owner", "rules", "a=1\n");
    // As a process leaves the folder if it dies just after it has spooled the event.
    Path event = waiting().stream().filter(one -> one.toString().endsWith(".json")).findAny().get();
    Files.writeString(spool.folder().resolve("rules.next"), Files.readString(event) + "a=1\n");
    Files.delete(spool.folder().resolve("rules.last"));
    collector.collect();
    spool.state("owner", "rules", "a=2\n");
    collector.collect();

    assertThat(rows())
        .map(row -> row.getField("before") + ">" + row.getField("after"))
        .containsExactlyInAnyOrder(">a=1\n", "a=1\n>a=2\n");
  }

  @Test
  void aFileThatIsNoEventIsSetAsideAndHoldsNothingBack() throws IOException {
    spool.record(read("sound"));
    Files.writeString(spool.folder().resolve("torn.json"), "{\"version\":1,\"event_");
    Files.writeString(spool.folder().resolve("later.json"), "{\"version\":2}");

    assertThat(collector.collect()).isEqualTo(1);
    assertThat(waiting())
        .map(file -> file.getFileName().toString())
        .containsExactlyInAnyOrder("torn.json.unreadable", "later.json.unreadable");
    assertThat(warnings).hasSize(2).anyMatch(line -> line.contains("not an event of version 1"));
  }

  private static AuditEvent read(String object) {
    return new AuditEvent("analyst", "READ", object, Outcome.ALLOWED, Map.of());
  }

  private Collector newCollector() {
    CatalogSettings catalog = server.settings("id");
    return new Collector(spool.folder(), () -> Lake.open(catalog), warnings::add, () -> now);
  }

  private List<Record> rows() {
    return Journal.rows(lake, AuditTable.NAME);
  }

  private List<String> column(String name) {
    return rows().stream().map(row -> (String) row.getField(name)).toList();
  }

  private List<Path> waiting() throws IOException {
    try (Stream<Path> files = Files.list(spool.folder())) {
      return files.toList();
    }
  }

  /** Records and collects until it is killed, and prints what it has recorded. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] args) {
      Spool spool = new Spool(Path.of(args[0]), "test");
      CatalogSettings catalog =
          CatalogSettings.ofEmbeddedServer(URI.create(args[1]), "id", "secret");
      Collector collector = new Collector(spool.folder(), () -> Lake.open(catalog), line -> {});
      spool.start(read("all"));
      for (int i = 1; i < 1000; i++) {
        spool.record(read("event " + i));
        System.out.println("event " + i);
        if (i % 15 == 0) {
          collector.collect();
        }
      }
    }
  }
}
