package io.tapelake.compaction;

import static io.tapelake.compaction.RewriteLake.DAY;
import static io.tapelake.compaction.RewriteLake.DAY_CLOSED;
import static io.tapelake.compaction.RewriteLake.DAY_OPEN;
import static io.tapelake.compaction.RewriteLake.event;
import static io.tapelake.compaction.RewriteLake.files;
import static io.tapelake.compaction.RewriteLake.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.executions.Fill;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A row that is deleted before, during or after a rewrite must stay deleted. */
class RewriteAgainstDeletesTest {
  private RewriteLake fixture;
  private Table executions;
  private int sequence;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    fixture = new RewriteLake(folder);
    executions = Executions.table(fixture.lake);
    for (String execId : List.of("A", "B", "C")) {
      load(trade("FILL", execId));
    }
  }

  @AfterEach
  void close() {
    fixture.close();
  }

  @Test
  void aBustOfASettledFillTakesEffectAndIsThenFoldedIn() throws IOException {
    assertThat(fixture.compact(DAY_CLOSED)).containsExactly("settle executions", "settle orders");

    load(bust("B"));

    assertThat(fills()).containsExactly("A", "C");
    assertThat(fixture.compact(DAY_CLOSED)).containsExactly("fold executions", "settle orders");
    assertThat(fills()).containsExactly("A", "C");
    executions.refresh();
    assertThat(executions.currentSnapshot().summary())
        .containsEntry("total-delete-files", "0")
        .containsEntry("total-records", "2");
    assertThat(fixture.compact(DAY_CLOSED)).isEmpty();
  }

  @Test
  void aBustBeforeARewriteLeavesNoDeleteFileAndACorrectionKeepsItsNewRow() throws IOException {
    load(bust("A"));
    load(trade("CORRECTION", "C2").set(Column.REF_EXEC_ID, "C").set(Column.LAST_PRICE, 7));
    Map<Record, Long> before = RewriteLake.contents(executions);

    assertThat(fixture.compact(DAY_OPEN)).contains("pack executions", "fold executions");

    assertThat(RewriteLake.contents(executions)).hasSize(2).isEqualTo(before);
    assertThat(executions.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
  }

  @Test
  void aBustDuringARewriteStillReachesItsRow() throws IOException {
    Runnable commit = startRewrite(executions);
    load(bust("B"));

    commit.run();

    assertThat(files(executions)).hasSize(1);
    assertThat(fills()).containsExactly("A", "C");
  }

  @Test
  void aRewriteThatAFoldHasOvertakenFails() throws IOException {
    Runnable commit = startRewrite(executions);
    load(bust("B"));
    new Rewriter(executions, fixture.settings(), RewriteJob.forThisProcess(), Clock.systemUTC())
        .fold();

    assertThatThrownBy(commit::run).hasMessageContaining("another writer has changed its files");
    assertThat(fills()).containsExactly("A", "C");
  }

  @Test
  void aDeleteByPositionDuringARewriteFailsItAndTheNextOneHonoursIt() throws IOException {
    Table orders = fixture.lake.table(EventTable.ORDERS);
    FileScanTask victim = files(orders).get(0);
    Runnable commit = startRewrite(orders);
    PositionDeleteWriter<Record> writer =
        Parquet.writeDeletes(orders.io().newOutputFile(victim.file().location() + ".deletes"))
            .withSpec(victim.spec())
            .withPartition(victim.partition())
            .buildPositionWriter();
    try (writer) {
      writer.write(PositionDelete.<Record>create().set(victim.file().location(), 0));
    }

    orders.newRowDelta().addDeletes(writer.toDeleteFile()).commit();

    assertThatThrownBy(commit::run).hasMessageContaining("another writer has changed its files");
    assertThat(fixture.compact(DAY_CLOSED)).contains("settle orders", "fold orders");
    assertThat(rows(orders)).hasSize(2);
  }

  /** Writes the new file, and gives the commit. */
  private Runnable startRewrite(Table table) {
    table.refresh();
    Rewrite rewrite = new Rewrite(table, Clock.systemUTC());
    List<FileScanTask> old = rewrite.files(Expressions.alwaysTrue());
    List<Written> written =
        RewriteJob.forThisProcess().join(RewriteTarget.of(table, fixture.settings()), List.of(old));
    return () -> rewrite.commit(old, List.of(), written, Map.of());
  }

  private Event bust(String execId) {
    return trade("BUST", "X" + execId).set(Column.REF_EXEC_ID, execId);
  }

  private Event trade(String type, String execId) {
    return event(EventTable.ORDERS, "ACME", ++sequence, sequence)
        .set(Column.EVENT_TYPE, type)
        .set(Column.EXEC_ID, execId)
        .set(Column.ORDER_ID, "order")
        .set(Column.VENUE, "XNAS")
        .set(Column.SIDE, "BUY")
        .set(Column.LAST_PRICE, Decimals.ONE)
        .set(Column.LAST_QUANTITY, Decimals.ONE);
  }

  private void load(Event event) throws IOException {
    fixture.append(List.of(event));
    assertThat(new Executions(fixture.lake).update()).isTrue();
  }

  private List<String> fills() {
    return new Executions(fixture.lake).fills(DAY).stream().map(Fill::execId).toList();
  }
}
