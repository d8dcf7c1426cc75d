package io.tapelake.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.deploy.Duties;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.LocalStack;
import io.tapelake.deploy.Settings;
import io.tapelake.jobs.ArchiveJob;
import io.tapelake.jobs.DeriveJob;
import io.tapelake.maintenance.Lease;
import io.tapelake.reconciliation.Difference;
import io.tapelake.reconciliation.Reconciler;
import io.tapelake.reconciliation.Scope;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The stack as {@code maintain} sees it: from a home of its own, with a Trino for scheduled
 * queries, and with settings and file times that bring the work of days within seconds.
 */
final class MaintainedLake implements AutoCloseable {
  private static final String SWEPT_AT = "tapelake.swept-at";
  // No writer here takes as long to commit a file.
  private static final Duration COMMITTED_AFTER = Duration.ofSeconds(90);
  private static final Duration SEEMING_AGE = Duration.ofDays(4);

  // A built-in investigation takes over a minute beside the streams, on their unpacked files.
  private static final String QUERY =
      """
      -- The fills of a day.
      WITH
        given AS (SELECT
          DATE '2026-03-02' AS date -- date, required: The trading date.
        )
      SELECT count(*) AS fills FROM executions, given WHERE trading_date = given.date
      """;

  private final Stack stack;
  private final Home home;

  MaintainedLake(Stack stack) throws IOException {
    this.stack = stack;
    this.home = Home.at(Files.createDirectories(stack.maintainHome()));
    Map<String, String> settings = new HashMap<>(stack.asOutsideServers());
    settings.put("trino.heap", "1g");
    settings.put("trino.lake.fs.local.enabled", "true");
    settings.put("trino.lake.local.location", "/");
    settings.put("maintain.queries", "count.sql");
    settings.put("compaction.order-buckets", "2");
    settings.put("compaction.market-buckets", "4");
    settings.put("retention.every-snapshot", "10s");
    Stack.write(home.path(), settings);
    Files.writeString(home.path().resolve("count.sql"), QUERY);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Starts Trino. The other servers must be running. */
  void start(Consumer<String> log) {
    new LocalStack(home).up(log);
  }

  List<String> taskNames() {
    try (Lake lake = Lake.open(home.settings().catalog())) {
      return Duties.maintenance(home, lake, Lease.Terms.ofThisProcess(Duration.ZERO, line -> {}))
          .taskNames();
    }
  }

  /**
   * Makes live files and orphans alike look days old, and the daily sweep due again. A sweep that
   * took a live file for an orphan would then remove it.
   */
  void ageFiles() throws IOException {
    try (Lake lake = Lake.open(home.settings().catalog())) {
      for (TableIdentifier name : lake.catalog().listTables(Namespace.of(Lake.SCHEMA))) {
        Table table = lake.catalog().loadTable(name);
        Files.walkFileTree(Path.of(table.location().replaceFirst("^file:", "")), new Ageing());
        if (table.properties().containsKey(SWEPT_AT)) {
          table.updateProperties().remove(SWEPT_AT).commit();
        }
      }
    }
  }

  /** What {@code reconcile} finds in the whole lake. */
  List<String> differences() {
    Settings settings = home.settings();
    try (Reconciler reconciler =
        new Reconciler(settings.kafka(), settings.catalog(), Duration.ofMinutes(1))) {
      return reconciler.check(Scope.EVERYTHING, List.of()).differences().stream()
          .map(Difference::sentence)
          .toList();
    }
  }

  /**
   * The failures that Flink remembers of the archive and derive jobs, each of which restarts one.
   */
  Map<String, Integer> restarts() throws IOException {
    Map<String, Integer> restarts = new TreeMap<>();
    for (JsonNode job : flink("/jobs/overview").required("jobs")) {
      String name = job.required("name").asText();
      if (List.of(ArchiveJob.NAME, DeriveJob.NAME).contains(name)) {
        JsonNode failures = flink("/jobs/" + job.required("jid").asText() + "/exceptions");
        restarts.put(name, failures.requiredAt("/exceptionHistory/entries").size());
      }
    }

    return restarts;
  }

  @Override
  public void close() {
    new LocalStack(home).down(line -> {});
  }

  private JsonNode flink(String path) throws IOException {
    URI address = URI.create(stack.flinkAddress() + path);
    try (InputStream body = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new ObjectMapper().readTree(body);
    }
  }

  private static final class Ageing extends SimpleFileVisitor<Path> {
    private final Instant now = Instant.now();

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
      Instant written = attributes.lastModifiedTime().toInstant();
      if (file.toString().matches(".*\\.(parquet|avro)")
          && written.isBefore(now.minus(COMMITTED_AFTER))
          && written.isAfter(now.minus(SEEMING_AGE))) {
        Files.setLastModifiedTime(file, FileTime.from(written.minus(SEEMING_AGE)));
      }

      return FileVisitResult.CONTINUE;
    }

    // The catalog deletes old metadata files all the time.
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException e) {
      return FileVisitResult.CONTINUE;
    }
  }
}
