package io.tapelake.tables;

import static io.tapelake.events.EventTable.RECEIPTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogRules;
import io.tapelake.catalog.CatalogRules.Refusal;
import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Event;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writers that hold one connection and one table for good, as the archive job does. */
class TokenExpiryTest {
  private static final Duration LIFETIME = Duration.ofSeconds(2);
  private static final Map<String, String> CLIENTS = Map.of("id", "secret");

  private final List<Refusal> refusals = new CopyOnWriteArrayList<>();
  private final CatalogRules rules =
      new CatalogRules(LIFETIME, CatalogRules.OPEN.grants(), refusals::add);
  private long offset;

  @Test
  void writersOutliveTheirTokensWhetherBusyIdleOrCutOff(@TempDir Path folder) throws Exception {
    CatalogServer server = CatalogServer.start(folder, 0, CLIENTS, rules);
    try (Lake busy = Lake.open(server.settings("id"));
        Lake idle = Lake.open(server.settings("id"))) {
      busy.createTables();
      Table table = busy.table(RECEIPTS);
      Table unused = idle.table(RECEIPTS);
      Instant end = Instant.now().plus(LIFETIME.multipliedBy(3));
      while (Instant.now().isBefore(end)) {
        commit(table);
        Thread.sleep(200);
      }

      commit(unused);

      // Iceberg's own renewal gives up for good after about three seconds of retries.
      server.close();
      Thread.sleep(LIFETIME.plusSeconds(4).toMillis());
      server = CatalogServer.start(folder, server.uri().getPort(), CLIENTS, rules);
      commit(table);
      commit(unused);

      assertThat(busy.table(RECEIPTS).currentSnapshot().summary())
          .containsEntry("total-records", Long.toString(offset));
      assertThat(refusals).allMatch(refusal -> refusal.cause().startsWith("The token expired"));
    } finally {
      server.close();
    }
  }

  private void commit(Table table) throws IOException {
    BatchBuilder rows = new BatchBuilder(RECEIPTS);
    rows.add(new Event(RECEIPTS));
    try (BatchWriter writer = new BatchWriter(table, RECEIPTS)) {
      writer.write(Load.take(rows, RECEIPTS, offset));
      GuardedCommits.append(
          table, writer.finish(), List.of(new OffsetRange("t", "id", 0, offset, offset + 1)));
    }

    this.offset++;
  }
}
