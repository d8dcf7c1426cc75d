package io.tapelake.benchmarks.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Rule;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class QueueBenchmarkTest {
  @Test
  void failsUnlessThePagesAreTheView() {
    List<Map<String, Object>> view = List.of(row("a", 2), row("b", 1));

    QueueBenchmark.requireSame(List.of(page("a", 2), page("b", 1)), view);

    for (List<JsonNode> pages :
        List.of(
            List.of(page("a", 1), page("b", 1)),
            List.of(page("b", 1), page("a", 2)),
            List.of(page("a", 2)))) {
      assertThatThrownBy(() -> QueueBenchmark.requireSame(pages, view))
          .hasMessageContaining("its pages differ");
    }
  }

  @Test
  void eachCopyHasAnIdOfItsOwnAndEveryVersion() {
    List<Alert> originals = List.of(version(1), version(2));

    List<Alert> copies = ConsoleInput.copies(originals, 1, 30);

    assertThat(copies).isEqualTo(ConsoleInput.copies(originals, 1, 30));
    assertThat(copies).extracting(Alert::tradingDate).containsOnly(LocalDate.of(2026, 3, 1));
    assertThat(copies.stream().collect(Collectors.groupingBy(Alert::alertId)).values())
        .hasSize(30)
        .allSatisfy(each -> assertThat(each).extracting(Alert::version).containsExactly(1, 2));
  }

  private static Map<String, Object> row(String id, int version) {
    return Map.of("alert_id", id, "version", version);
  }

  private static JsonNode page(String id, int version) {
    return new ObjectMapper().valueToTree(Map.of("alerts", List.of(row(id, version))));
  }

  private static Alert version(int version) {
    long ns = 1_772_470_000_000_000_000L;
    return new Alert(
        "a",
        version,
        Alert.Status.OPEN,
        Alert.Source.REPLAY,
        Rule.SPOOFING,
        1,
        "OWNER",
        List.of(),
        null,
        "ACME",
        ConsoleInput.DEMO_DAY,
        ns,
        ns,
        ns,
        50,
        version,
        "A summary.",
        List.of(),
        new TreeMap<>(),
        new TreeMap<>(),
        List.of(),
        0);
  }
}
