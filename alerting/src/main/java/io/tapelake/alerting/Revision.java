package io.tapelake.alerting;

import io.tapelake.detection.Alert;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a replay changes in a day's alerts. The replay is authoritative, and nothing is erased.
 *
 * @param versions those to add
 * @param raised alerts that had not been recorded
 * @param confirmed live alerts that the replay raised too, word for word
 * @param changed alerts that the replay raised with another content
 * @param superseded open alerts that the replay did not raise
 * @param unchanged alerts that an earlier replay left as they should be
 */
public record Revision(
    List<Alert> versions, int raised, int confirmed, int changed, int superseded, int unchanged) {

  /** Both lists have all versions of each alert, oldest first. */
  public static Revision of(List<Alert> stored, List<Alert> replayed) {
    Map<String, Alert> before = latest(stored);
    List<Alert> versions = new ArrayList<>();
    replayed.stream().filter(alert -> !before.containsKey(alert.alertId())).forEach(versions::add);

    int raised = 0;
    int confirmed = 0;
    int changed = 0;
    int unchanged = 0;
    for (Alert alert : latest(replayed).values()) {
      Alert old = before.remove(alert.alertId());
      if (old == null) {
        raised++;
      } else if (!replayOf(alert, 0, alert.status()).equals(replayOf(old, 0, old.status()))) {
        changed++;
        versions.add(replayOf(alert, old.version() + 1, alert.status()));
      } else if (old.source() == Alert.Source.LIVE) {
        confirmed++;
        versions.add(replayOf(alert, old.version() + 1, alert.status()));
      } else {
        unchanged++;
      }
    }

    List<Alert> gone = before.values().stream().filter(Revision::isOpen).toList();
    gone.forEach(old -> versions.add(replayOf(old, old.version() + 1, Alert.Status.SUPERSEDED)));
    return new Revision(versions, raised, confirmed, changed, gone.size(), unchanged);
  }

  /** The version of each alert that {@code current_alerts} would show, by id. */
  public static Map<String, Alert> latest(List<Alert> versions) {
    Map<String, Alert> latest = new LinkedHashMap<>();
    for (Alert alert : versions) {
      latest.merge(
          alert.alertId(), alert, (old, next) -> next.version() >= old.version() ? next : old);
    }

    return latest;
  }

  public static boolean isOpen(Alert alert) {
    return alert.status() == Alert.Status.OPEN;
  }

  private static Alert replayOf(Alert alert, int version, Alert.Status status) {
    Event row = AlertRows.row(alert);
    row.set(Column.VERSION, version).set(Column.ALERT_STATUS, status.name());
    return AlertRows.alert(row.set(Column.SOURCE, Alert.Source.REPLAY.name()));
  }
}
