package io.tapelake.benchmarks.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.EventTable;
import io.tapelake.reconciliation.ChannelDay;
import io.tapelake.reconciliation.Difference;
import io.tapelake.reconciliation.Report;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CompletenessTest {
  @Test
  void allCountsMustEqualWhatWasSent() {
    assertThat(judge(7, 7)).contains("7 rows of market data");
    assertThatThrownBy(() -> judge(7, 6)).hasMessageContaining("market_data has 6");
    assertThatThrownBy(() -> judge(7, 8)).hasMessageContaining("market_data has 8");
    assertThatThrownBy(() -> judge(0, 7)).hasMessageContaining("`reconcile` has 0");
  }

  @Test
  void aDifferenceFailsThoughTheCountsAgree() {
    Difference changed = new Difference(Difference.Kind.ROWS, null, null, "A row has changed.");

    assertThatThrownBy(() -> judge(7, 7, changed)).hasMessageContaining("A row has changed.");
  }

  private static String judge(long reconciled, long counted, Difference... differences) {
    Sent sent = new Sent();
    sent.add(EventTable.MARKET_DATA, 7, 0, 0);
    ChannelDay day =
        new ChannelDay(
            "feed", LocalDate.EPOCH, 7, 7, 0, 0, 0, 0, 7, reconciled, 0, 0, 0, 0, 0, List.of());
    Report report = new Report(List.of(day), List.of(differences), List.of());
    return Completeness.judge(report, Map.of(EventTable.MARKET_DATA, counted), sent);
  }
}
