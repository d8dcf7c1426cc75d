package io.tapelake.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.EventTable;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class DerivedCommitTest {
  @Test
  void aStepOutlivesTheExpiryOfItsStartButNotTheLimitOnTheAgeOfFiles() throws IOException {
    try (TestLake lake = new TestLake()) {
      Table table = lake.newTable(EventTable.ORDERS, Map.of());
      assertThat(commit(DerivedCommit.begin(table))).isTrue();
      DerivedCommit step = DerivedCommit.begin(lake.loadAgain());
      table.rewriteManifests().commit();
      table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
      assertThat(commit(step)).isTrue();

      DerivedCommit slow =
          DerivedCommit.begin(table, Instant.now().minus(FileAge.LIMIT).minusSeconds(1));
      assertThatThrownBy(() -> commit(slow)).hasMessageContaining("removed as orphans");
    }
  }

  private static boolean commit(DerivedCommit step) {
    return step.commit(List.of(), List.of(), List.of(), Map.of());
  }
}
