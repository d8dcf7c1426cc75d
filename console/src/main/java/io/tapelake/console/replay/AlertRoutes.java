package io.tapelake.console.replay;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.JsonRows;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.detection.Alert;
import io.tapelake.queries.AlertQueries;
import io.tapelake.queries.AlertQueue;
import io.tapelake.queries.NamedRows;
import io.tapelake.queries.evidence.Narrator;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One alert, as the person may see it. */
final class AlertRoutes {
  private static final int MOST_EARLIER = 20;

  record Version(
      int version,
      Alert.Status status,
      Alert.Source source,
      int score,
      int occurrences,
      long tsNs) {}

  record Detail(
      String alertId,
      Alert.Status status,
      String rule,
      int ruleVersion,
      int score,
      String owner,
      List<String> counterparties,
      @Nullable String desk,
      String symbol,
      LocalDate tradingDate,
      long startNs,
      long endNs,
      int occurrences,
      @Nullable String summary,
      List<Alert.Measurement> measurements,
      Map<String, String> parameters,
      Map<String, String> referenceData,
      List<Version> versions) {}

  private AlertRoutes() {}

  static Reply alert(Call call) {
    List<Version> versions = new ArrayList<>();
    Map<String, Object> row = latest(call, versions);
    Alert alert = Narrator.alert(row);
    return Reply.json(
        new Detail(
            alert.alertId(),
            alert.status(),
            alert.rule().ruleName(),
            alert.ruleVersion(),
            alert.score(),
            alert.owner(),
            alert.counterparties(),
            alert.desk(),
            alert.symbol(),
            alert.tradingDate(),
            alert.startNs(),
            alert.endNs(),
            alert.occurrences(),
            (String) row.get("summary"),
            alert.measurements(),
            alert.parameters(),
            alert.reference(),
            versions));
  }

  static Reply story(Call call) {
    Map<String, Object> row = latest(call, new ArrayList<>());
    return Reply.json(new Narrator(call.trino(), Stretch.pins(call, "orders")).episode(row));
  }

  static Reply earlier(Call call) {
    JsonRows alerts = new JsonRows();
    AlertQueue.earlier(call.trino(), call.path("id"), MOST_EARLIER, alerts);
    Object total = 0L;
    for (Map<String, @Nullable Object> row : alerts.rows()) {
      total = Objects.requireNonNull(row.remove("total"));
    }

    return Reply.json(Map.of("alerts", alerts, "total", total));
  }

  /** Keeps only the last row whole, since a long episode has many large ones. */
  private static Map<String, Object> latest(Call call, List<Version> versions) {
    Map<String, Object> last = new HashMap<>();
    new AlertQueries(call.trino())
        .versions(
            call.path("id"),
            new NamedRows(
                row -> {
                  Alert alert = Narrator.alert(row);
                  versions.add(
                      new Version(
                          alert.version(),
                          alert.status(),
                          alert.source(),
                          alert.score(),
                          alert.occurrences(),
                          alert.decidedNs()));
                  last.clear();
                  last.putAll(row);
                }));
    if (versions.isEmpty()) {
      throw Refusal.notFound("Cannot find alert " + call.path("id") + ".");
    }

    return last;
  }
}
