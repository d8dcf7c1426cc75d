package io.tapelake.queries.named;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.compaction.Duty;
import io.tapelake.compaction.Task;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Rows;
import io.tapelake.queries.asof.PastLake;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduledQueriesTest {
  private final Map<LocalDate, Instant> checked = new HashMap<>();
  private Runnable midway = () -> {};

  @Test
  void eachCheckOfADayIsStoredOnceWhateverFailsOrRaces(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("own.sql"), "SELECT * FROM executions");
    try (PastLake past = new PastLake(folder)) {
      Duty duty =
          new ScheduledQueries(
              past.lake,
              ScheduledQuery.parseAll("own.sql", folder, null),
              () -> checked,
              this::answer);
      past.load(past.fill("1"));
      assertThat(duty.due(Instant.EPOCH)).isEmpty();

      checked.put(PastLake.DAY, Instant.ofEpochSecond(1));
      Task task = duty.due(Instant.EPOCH).get(0);
      midway =
          () -> {
            throw new TapelakeException("Killed");
          };
      assertThatThrownBy(() -> task.work().get()).hasMessage("Killed");
      assertThat(past.stored("query_results")).isEmpty();

      midway =
          () -> {
            midway = () -> {};
            assertThat(duty.due(Instant.EPOCH).get(0).work().get()).isEqualTo("1 row stored");
          };
      assertThatThrownBy(() -> task.work().get()).hasMessageContaining("another run");
      assertThat(task.work().get()).isEqualTo("already stored");
      assertThat(duty.due(Instant.EPOCH)).isEmpty();
      assertThat(past.stored("query_results"))
          .satisfiesExactly(
              row ->
                  assertThat(row).contains("desk=O'NEIL result={\"desk\":\"O'NEIL\",\"n\":-1.5}"),
              run -> assertThat(run).contains("row_count=1", "/" + past.current("executions")));

      past.load(past.bust("1"));
      checked.put(PastLake.DAY, Instant.ofEpochSecond(2));
      assertThat(duty.due(Instant.EPOCH).get(0).work().get()).isEqualTo("1 row stored");
      assertThat(past.stored("query_results"))
          .hasSize(4)
          .last()
          .asString()
          .contains("version=2", "/" + past.current("executions"));
    }
  }

  private void answer(String sql, Rows rows) {
    assertThat(sql).contains("FOR VERSION AS OF");
    rows.start(List.of("desk", "n"));
    rows.add(List.of("O'NEIL", new BigDecimal("-1.50000000")));
    midway.run();
  }
}
