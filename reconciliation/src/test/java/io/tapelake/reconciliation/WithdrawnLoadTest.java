package io.tapelake.reconciliation;

import static io.tapelake.reconciliation.TestStack.sentences;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import io.tapelake.withdrawal.Request;
import io.tapelake.withdrawal.Withdrawal;
import io.tapelake.withdrawal.Withdrawer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class WithdrawnLoadTest extends StackTest {
  @Test
  void aWithdrawalIsNoDifferenceUnlessItIsHalfDone() throws IOException {
    Path file = itch("day", IntStream.rangeClosed(1, 5));
    stack.load(file);
    Withdrawal withdrawal;
    try (Withdrawer withdrawer =
        new Withdrawer(stack.kafka, stack.catalog, Duration.ZERO, note -> {})) {
      withdrawal =
          withdrawer.withdraw(new Request(file, null, null, Set.of()), "ann", "wrong date");
    }

    assertThat(stack.check().days())
        .singleElement()
        .matches(day -> day.withdrawn() == 5 && day.verdict() == ChannelDay.Verdict.WITHDRAWN);
    assertThat(sentences(stack.check(file))).singleElement().asString().endsWith("was withdrawn.");

    Table rows = stack.lake.table(EventTable.MARKET_DATA);
    rows.manageSnapshots().rollbackTo(rows.snapshot(withdrawal.tag()).snapshotId()).commit();
    Table records = stack.lake.catalog().loadTable(Lake.identifier("withdrawals"));
    records.manageSnapshots().rollbackTo(records.currentSnapshot().parentId()).commit();
    assertThat(sentences(stack.check()))
        .satisfiesExactly(
            text -> assertThat(text).startsWith("Withdrawal 1,").contains("is not finished"),
            text -> assertThat(text).contains("5 rows are withdrawn but still stored"));
  }
}
