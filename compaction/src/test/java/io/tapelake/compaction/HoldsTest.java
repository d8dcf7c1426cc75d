package io.tapelake.compaction;

import static io.tapelake.compaction.RetentionLake.rewrite;
import static io.tapelake.compaction.RetentionLake.snapshots;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.compaction.Hold.Days;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HoldsTest extends RetentionLakeTest {
  @Test
  void aHoldKeepsItsSnapshotUntilItIsReleased() throws IOException {
    Holds holds = new Holds(lake);
    long held = fixture.append();
    Map<String, Long> current = holds.currentSnapshots(List.of());
    Hold hold = holds.place("case-1", "ann", "O'Neil", current, Days.ALL);
    assertThat(holds.place("case-1", "ann", "O'Neil", current, Days.ALL)).isEqualTo(hold);
    long last = rewrite(market);
    market.manageSnapshots().removeTag("hold-case-1").commit();

    fixture.expireAll();
    assertThat(fixture.sequencesAt(market.snapshot("hold-case-1").snapshotId()))
        .containsExactly(1L);
    assertThat(holds.standing()).containsExactly(hold);

    holds.release("case-1", "bob", "closed");
    fixture.expireAll();
    assertThat(snapshots(market)).containsExactly(last);
    assertThat(holds.all()).singleElement().matches(one -> one.released().by().equals("bob"));

    Hold again = holds.place("case-1", "ann", "reopened", Map.of("market_data", held), Days.ALL);
    assertThat(holds.expired(again)).containsExactly("market_data");
    assertThat(holds.standing()).containsExactly(again);
  }

  @Test
  void mistakesAreRefused() {
    Holds holds = new Holds(lake);
    long id = fixture.append();
    holds.place("a", "ann", "why", Map.of(), Days.ALL);

    assertThatThrownBy(() -> holds.place("a", "ann", "why", Map.of("market_data", id), Days.ALL))
        .hasMessageContaining("a hold of that name stands");
    assertThatThrownBy(() -> holds.place("b", "ann", "why", Map.of("market_data", 7L), Days.ALL))
        .hasMessageContaining("never had a snapshot 7");
    assertThatThrownBy(() -> holds.place("b", "ann", "why", Map.of("nothing", id), Days.ALL))
        .hasMessageContaining("Cannot find table 'nothing'");
    assertThatThrownBy(() -> holds.place("b'", "ann", "why", Map.of(), Days.ALL))
        .hasMessageContaining("letters, digits");
    assertThatThrownBy(() -> holds.release("b", "ann", "why")).hasMessageContaining("no hold");
    assertThat(holds.all()).hasSize(1);
  }
}
