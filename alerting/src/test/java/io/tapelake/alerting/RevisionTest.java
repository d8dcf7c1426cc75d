package io.tapelake.alerting;

import static io.tapelake.detection.Alert.Source.LIVE;
import static io.tapelake.detection.Alert.Source.REPLAY;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Alert;
import io.tapelake.detection.Rule;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RevisionTest {
  @Test
  void aRowGivesBackItsAlert() {
    Alert alert = alert("a", 1, LIVE, 50);

    assertThat(AlertRows.alert(AlertRows.row(alert))).isEqualTo(alert);
  }

  @Test
  void aReplayConfirmsChangesRaisesAndSupersedesAndThenAddsNothing() {
    List<Alert> stored =
        new ArrayList<>(
            List.of(
                alert("same", 1, LIVE, 50),
                alert("other", 1, LIVE, 50),
                alert("other", 2, LIVE, 60),
                alert("gone", 1, LIVE, 50)));
    List<Alert> replayed =
        List.of(
            alert("same", 1, REPLAY, 50),
            alert("other", 1, REPLAY, 70),
            alert("new", 1, REPLAY, 10),
            alert("new", 2, REPLAY, 20));

    Revision revision = Revision.of(stored, replayed);

    assertThat(revision).isEqualTo(new Revision(revision.versions(), 1, 1, 1, 1, 0));
    assertThat(revision.versions())
        .allMatch(alert -> alert.source() == REPLAY)
        .map(RevisionTest::describe)
        .containsExactlyInAnyOrder(
            "new 1 OPEN 10",
            "new 2 OPEN 20",
            "same 2 OPEN 50",
            "other 3 OPEN 70",
            "gone 2 SUPERSEDED 50");
    stored.addAll(revision.versions());
    assertThat(Revision.of(stored, replayed)).isEqualTo(new Revision(List.of(), 0, 0, 0, 0, 3));
  }

  @Test
  void aLaterReplayOpensWhatAnEarlierOneSuperseded() {
    List<Alert> stored = new ArrayList<>(List.of(alert("a", 1, LIVE, 50)));
    stored.addAll(Revision.of(stored, List.of()).versions());

    assertThat(Revision.of(stored, List.of(alert("a", 1, REPLAY, 50))).versions())
        .map(RevisionTest::describe)
        .containsExactly("a 3 OPEN 50");
  }

  private static String describe(Alert alert) {
    return alert.alertId() + " " + alert.version() + " " + alert.status() + " " + alert.score();
  }

  private static Alert alert(String id, int version, Alert.Source source, int score) {
    long time = 1_772_463_600_123_456_789L;
    return new Alert(
        id,
        version,
        Alert.Status.OPEN,
        source,
        Rule.WASH_TRADE,
        1,
        "O\"1",
        List.of("O2"),
        null,
        "XYZ",
        LocalDate.of(2026, 3, 2),
        time,
        time + 1,
        time + 2,
        score,
        1,
        "Words.",
        List.of(
            new Alert.Measurement("ratio", 2.6, ">= 2"),
            new Alert.Measurement("ticks", 1e-7, null)),
        new TreeMap<>(Map.of("k", "v")),
        new TreeMap<>(),
        List.of(
            new Alert.EventRef(time, "A>B", -1, "id", "NEW"),
            new Alert.EventRef(time, "A>B", 7, "id", "FILL")),
        3);
  }
}
