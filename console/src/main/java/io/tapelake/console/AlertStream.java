package io.tapelake.console;

import io.tapelake.access.Person;
import io.tapelake.alerting.AlertRows;
import io.tapelake.audit.Audit;
import io.tapelake.audit.AuditEvent;
import io.tapelake.console.api.EventStreams;
import io.tapelake.console.api.Services;
import io.tapelake.detection.Alert;
import io.tapelake.events.Batch;
import io.tapelake.events.kafka.TopicFollower;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one person may see of the alerts topic. Each delivery is audited before it is sent. */
final class AlertStream implements EventStreams.Source, TopicFollower.Listener {
  static final String PATH = "/v1/stream/alerts";

  private static final Logger LOG = LoggerFactory.getLogger(AlertStream.class);

  private final Audit audit;
  private final TopicFollower follower;
  private final List<Alert> arrived = new ArrayList<>();

  /** The summary names owners, so both are null for someone to whom clients are masked. */
  record LiveAlert(
      String alertId,
      int version,
      Alert.Status status,
      int score,
      String rule,
      @Nullable String owner,
      @Nullable String desk,
      String symbol,
      LocalDate tradingDate,
      long startNs,
      @Nullable String summary) {}

  AlertStream(Services services) {
    this.audit = services.audit();
    this.follower = new TopicFollower(services.kafka(), "alerts", false);
  }

  @Override
  public boolean poll() {
    return follower.poll(this);
  }

  @Override
  public void batch(Batch batch) {
    batch.events().forEach(row -> arrived.add(AlertRows.alert(row)));
  }

  @Override
  public void unreadable(String sentence) {
    LOG.warn("{}", sentence);
  }

  @Override
  public List<LiveAlert> take(Person person) {
    List<LiveAlert> seen =
        arrived.stream()
            .filter(alert -> person.sees(alert.desk()))
            .map(alert -> live(alert, person.seesClients()))
            .toList();
    arrived.clear();
    if (!seen.isEmpty()) {
      String ids = seen.stream().map(LiveAlert::alertId).collect(Collectors.joining(","));
      Map<String, String> details =
          Map.of("alert_ids", ids, "masked", Boolean.toString(!person.seesClients()));
      audit.record(
          new AuditEvent(
              person.name(), "READ", "GET " + PATH, AuditEvent.Outcome.ALLOWED, details));
    }

    return seen;
  }

  @Override
  public void close() {
    follower.close();
  }

  private static LiveAlert live(Alert alert, boolean seesClients) {
    return new LiveAlert(
        alert.alertId(),
        alert.version(),
        alert.status(),
        alert.score(),
        alert.rule().ruleName(),
        seesClients ? alert.owner() : null,
        alert.desk(),
        alert.symbol(),
        alert.tradingDate(),
        alert.startNs(),
        seesClients ? alert.summary() : null);
  }
}
