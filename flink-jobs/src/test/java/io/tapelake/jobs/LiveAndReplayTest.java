package io.tapelake.jobs;

import static io.tapelake.jobs.PlayedDay.DATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.alerting.AlertRows;
import io.tapelake.alerting.MeasureJson;
import io.tapelake.alerting.Revision;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Rule;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicFollower;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.jobs.live.LiveJob;
import io.tapelake.jobs.live.LiveSettings;
import io.tapelake.jobs.surveil.Surveillance;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** One simulated day through the batch job, and through the live job in two ways. */
class LiveAndReplayTest extends ArchiveFixture {
  @Test
  void liveAlertsAreThoseOfAReplayAtAnyParallelismAndAcrossRestarts() throws Exception {
    PlayedDay day = new PlayedDay(folder.resolve("day"));
    try (ReferenceLoader loader = new ReferenceLoader(catalog.settings("test"))) {
      loader.load(ReferenceFile.read(ReferenceKind.ACCOUNTS, day.accounts, CsvOptions.DETECT));
    }

    KafkaSettings stored = topics("stored");
    day.play(stored, 0, 100);
    flink.start(new ArchiveJob(stored, catalog.settings("test"), OFTEN, 1)::addTo, noRestarts());
    Surveillance surveillance = new Surveillance(stored, catalog.settings("test"), 2);
    Revision first = surveillance.record(DATE, "").revision();
    List<Alert> replayed = first.versions();
    assertThat(replayed.stream().map(Alert::rule).distinct())
        .containsExactlyInAnyOrder(Rule.values());
    assertThat(surveillance.record(DATE, "").revision())
        .isEqualTo(new Revision(List.of(), 0, 0, 0, 0, first.raised()));
    Surveillance.BackTest stricter = surveillance.backTest(DATE, "", "spoofing.size-ratio=1000");
    assertThat(stricter.lost()).extracting(Alert::rule).contains(Rule.SPOOFING);
    assertThat(stored(EventTable.ALERTS)).isEqualTo(replayed.size());
    flink.cancelJobs();

    // From a backlog.
    KafkaSettings backlog = topics("backlog");
    day.play(backlog, 0, 100);
    startLive(backlog, 1, noRestarts());
    assertRaises(backlog, replayed);
    flink.cancelJobs();

    // As it comes, with a savepoint that is older than the last alerts, restored into four tasks.
    KafkaSettings flowing = topics("flowing");
    JobID job = startLive(flowing, 2, noRestarts());
    day.play(flowing, 0, 40);
    await(() -> !alerts(flowing).isEmpty());
    String savepoint = flink.savepoint(job, folder.resolve("savepoints").toUri().toString());
    int before = alerts(flowing).size();
    day.play(flowing, 40, 70);
    await(() -> alerts(flowing).size() > before);
    flink.cancelJobs();
    day.play(flowing, 70, 100);
    startLive(flowing, 4, noRestarts().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint));
    assertRaises(flowing, replayed);

    Map<String, BigDecimal> positions = positions(backlog);
    assertThat(positions.values()).anyMatch(position -> position.signum() != 0);
    await(() -> positions(flowing).equals(positions));
  }

  private KafkaSettings topics(String prefix) {
    Feed topics = new Feed(new KafkaSettings(feed.kafka().client(), prefix, 4));
    topics.createTopics();
    return topics.kafka();
  }

  private JobID startLive(KafkaSettings kafka, int parallelism, Configuration config)
      throws Exception {
    LiveSettings settings =
        new LiveSettings("", Duration.ofSeconds(3), Duration.ofSeconds(1), parallelism, null);
    JobID job = flink.start(new LiveJob(kafka, catalog.settings("test"), settings)::addTo, config);
    flink.awaitRunning(job, 0);
    return job;
  }

  private static void assertRaises(KafkaSettings kafka, List<Alert> replayed) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(
            () ->
                assertThat(alerts(kafka))
                    .allMatch(alert -> alert.source() == Alert.Source.LIVE)
                    .map(alert -> alert.toString().replace("source=LIVE", "source=REPLAY"))
                    .containsExactlyInAnyOrderElementsOf(
                        replayed.stream().map(Alert::toString).toList()));
  }

  private static List<Alert> alerts(KafkaSettings kafka) {
    List<Alert> alerts = new ArrayList<>();
    TopicReader.read(
        kafka,
        EventTable.ALERTS,
        partition -> 0,
        batch -> batch.events().forEach(row -> alerts.add(AlertRows.alert(row))));
    return alerts;
  }

  private static Map<String, BigDecimal> positions(KafkaSettings kafka) {
    Map<String, BigDecimal> positions = new HashMap<>();
    int[] count = {0};
    TopicFollower.Listener listener =
        new TopicFollower.Listener() {
          @Override
          public void measure(String json) {
            Map<String, Object> values = MeasureJson.values(json);
            positions.put(
                values.get("account") + " " + values.get("symbol"),
                (BigDecimal) values.get("position"));
            count[0]++;
          }
        };
    try (TopicFollower follower = new TopicFollower(kafka, "measures", true)) {
      for (int before = -1; count[0] == 0 || count[0] > before; ) {
        before = count[0];
        follower.poll(listener);
      }
    }

    return positions;
  }
}
