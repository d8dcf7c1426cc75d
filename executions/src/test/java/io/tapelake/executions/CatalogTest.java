package io.tapelake.executions;

import static io.tapelake.executions.Rows.DAY;
import static io.tapelake.executions.Rows.bust;
import static io.tapelake.executions.Rows.fill;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.executions.Rows.Row;
import io.tapelake.fix.FixLog;
import io.tapelake.tables.Lake;
import io.tapelake.testing.SharedData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a real REST catalog, which decides races in its own way. */
class CatalogTest {
  private CatalogServer server;
  private Lake lake;
  private Books books;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    this.server = CatalogServer.start(folder, 0, Map.of("test", "secret"));
    this.lake = Lake.open(server.settings("test"));
    lake.createTables();
    Executions.createTables(lake);
    this.books = new Books(lake.table(EventTable.ORDERS), Executions.table(lake));
  }

  @AfterEach
  void stop() throws IOException {
    lake.close();
    server.close();
  }

  @Test
  void aRealLogGivesItsFillsAndTheSnapshotBeforeItsBustKeepsOneMore() throws IOException {
    String log = Files.readString(SharedData.file("fix/broker-acceptance.log"), ISO_8859_1);
    List<Row> firstPart =
        decode(log.substring(0, log.lastIndexOf('\n', log.indexOf(";20=1;")) + 1));
    List<Row> all = decode(log);
    Executions executions = new Executions(lake);
    books.append(firstPart);
    Books.catchUp(executions);
    long earlier = Executions.table(lake).currentSnapshot().snapshotId();
    books.append(all.subList(firstPart.size(), all.size()));
    Books.catchUp(executions);

    assertThat(books.fills()).hasSize(26).noneMatch(fill -> fill.contains("UUKO20030300002a"));
    assertThat(
            books.rows().stream()
                .map(row -> (BigDecimal) row.getField("quantity"))
                .reduce(BigDecimal.ZERO, BigDecimal::add))
        .isEqualByComparingTo("6163");
    assertThat(books.fillsAt(earlier)).contains("UUKO20030300002a 500@9.25");
  }

  @Test
  void aSecondUpdaterOrALateCommitDoublesNothing() {
    for (Row row : List.of(fill("E1", ""), fill("E2", ""), bust("E1", ""))) {
      books.append(List.of(row));
      updater(Meddler.beforeCommit(Executions.table(lake), new Executions(lake)::update)).update();
    }

    assertThat(books.fills()).containsExactly("E2 100@10");
    assertThat(books.executions().snapshots()).hasSize(3);
  }

  @Test
  void aLostReplyDoublesNothingAndAnotherKindOfCommitStopsNothing() {
    books.append(List.of(fill("E1", "")));
    Executions unlucky =
        updater(
            Meddler.aroundCommits(
                Executions.table(lake),
                commit -> {
                  commit.run();
                  throw new CommitStateUnknownException(new IOException("lost reply"));
                }));
    assertThatThrownBy(unlucky::update).hasMessageContaining("lost reply");
    assertThat(unlucky.update()).isFalse();

    books.append(List.of(fill("E2", "")));
    Runnable compaction = () -> Executions.table(lake).newAppend().commit();
    updater(Meddler.beforeCommit(Executions.table(lake), compaction)).update();
    assertThat(books.fills()).containsExactly("E1 100@10", "E2 100@10");
  }

  @Test
  void anUpdateThatReadRemovedRowsCannotCommitAfterTheRebuild() {
    List<DataFile> mistaken = books.append(List.of(fill("mistaken", "")));
    books.append(List.of(fill("E1", "")));
    Runnable withdrawal =
        () -> {
          books.remove(mistaken);
          new Executions(lake).rebuild(Set.of(DAY));
        };

    Books.catchUp(updater(Meddler.beforeCommit(Executions.table(lake), withdrawal)));
    assertThat(books.fills()).containsExactly("E1 100@10");
  }

  private Executions updater(Table executions) {
    return new Books(lake.table(EventTable.ORDERS), executions).updater(100);
  }

  private static List<Row> decode(String log) throws IOException {
    Recorder recorder = new Recorder(new ArrayList<>());
    new FixLog()
        .decode(
            new ByteArrayInputStream(log.getBytes(ISO_8859_1)), DecodeOptions.of("log"), recorder);
    return recorder.rows();
  }

  /** Dates events as a load does where no calendar applies. */
  private record Recorder(List<Row> rows) implements MessageSink {
    @Override
    public void events(Origin origin, List<Event> events) {
      for (Event event : events) {
        event.set(Column.TRADING_DATE, Duration.ofNanos(event.number(Column.TS_NS)).toDays());
        rows.add(new Row(origin.channel().name(), event.copy()));
      }
    }

    @Override
    public void skipped(Origin origin, Skip kind) {}

    @Override
    public void unreadable(Origin origin, String reason, byte[] raw) {
      throw new AssertionError(reason);
    }

    @Override
    public void cutShort(Origin origin, String reason, byte[] raw) {
      throw new AssertionError(reason);
    }

    @Override
    public void gap(Channel channel, long firstSequence, long lastSequence) {}
  }
}
