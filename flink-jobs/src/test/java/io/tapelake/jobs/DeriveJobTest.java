package io.tapelake.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.jobs.Chore.Outcome;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.Table;
import org.apache.iceberg.rest.RESTCatalog;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeriveJobTest {
  private static final Map<String, String> SECRETS = Map.of("id", "secret");

  @Test
  void outlastsAFailingTaskAndACatalogOutage(@TempDir Path folder) throws Exception {
    CatalogServer server = CatalogServer.start(folder, 0, SECRETS);
    StreamExecutionEnvironment environment =
        StreamExecutionEnvironment.createLocalEnvironment(1, onLoopback());
    new DeriveJob(server.settings("id")).addTo(environment);
    try (Lake lake = Lake.open(server.settings("id"));
        RESTCatalog engine = server.settings("id").connect()) {
      lake.createTables();
      Ledger.createTables(lake);
      Ledger ledger = new Ledger(lake);
      Table orders = engine.loadTable(Lake.identifier(EventTable.ORDERS.tableName()));
      JobClient job = environment.executeAsync();
      try {
        // There is no table of executions yet, so that task keeps failing.
        Long first = cover(orders, 0);
        await(() -> ledger.uncopied(orders).isEmpty());
        await(() -> first.equals(lake.locations().current("orders").snapshotId()));

        server.close();
        await(() -> job.getJobStatus().get() == JobStatus.RESTARTING);
        Thread.sleep(Chore.COMMITS.shortestPause().multipliedBy(2).toMillis());
        server = CatalogServer.start(folder, server.uri().getPort(), SECRETS);

        Executions.createTables(lake);
        cover(orders, 1);
        await(() -> ledger.uncopied(orders).isEmpty());
        await(() -> Progress.of(Executions.table(lake)).next("topic", 0) == 2);
      } finally {
        job.cancel().get();
      }
    } finally {
      server.close();
    }
  }

  @Test
  void onlyLooksThatKeepBeingDearBecomeRare() {
    Duration shortest = Duration.ofMillis(200);
    Duration dear = Duration.ofSeconds(1);
    Pace pace = new Pace(shortest);
    assertThat(pace.after(Outcome.IDLE, dear)).isEqualTo(Duration.ofMillis(220));
    for (int look = 0; look < 50; look++) {
      pace.after(Outcome.IDLE, dear);
    }

    assertThat(pace.after(Outcome.IDLE, dear)).isEqualTo(Duration.ofSeconds(5));
    assertThat(pace.after(Outcome.MORE_TO_DO, dear)).isZero();
    assertThat(pace.after(Outcome.IDLE, Duration.ofMillis(1))).isEqualTo(shortest);
  }

  private static long cover(Table table, long offset) {
    GuardedCommits.append(
        table, List.of(), List.of(new OffsetRange("topic", "id", 0, offset, offset + 1)));
    table.refresh();
    return table.currentSnapshot().snapshotId();
  }

  private static void await(Callable<Boolean> condition) {
    Awaitility.await().atMost(Duration.ofMinutes(1)).until(condition);
  }

  private static Configuration onLoopback() {
    Configuration config = new Configuration().set(RestOptions.BIND_PORT, "0");
    List.of(
            RestOptions.ADDRESS,
            RestOptions.BIND_ADDRESS,
            JobManagerOptions.BIND_HOST,
            TaskManagerOptions.HOST,
            TaskManagerOptions.BIND_HOST)
        .forEach(host -> config.set(host, "127.0.0.1"));
    return config;
  }
}
