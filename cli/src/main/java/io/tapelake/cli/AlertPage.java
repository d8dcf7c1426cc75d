package io.tapelake.cli;

import io.tapelake.alerting.AlertRows;
import io.tapelake.detection.Alert;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes an alert's rows, oldest first, and lays out the latest for a person to read. */
final class AlertPage extends ResultPrinter {
  private final Writer out;
  private final List<Alert> versions = new ArrayList<>();
  private List<String> columns = List.of();

  AlertPage(Writer out) {
    super(out);
    this.out = out;
  }

  @Override
  public void start(List<String> columns) {
    this.columns = columns;
  }

  @Override
  public void add(List<@Nullable Object> row) {
    versions.add(AlertRows.alert(name -> row.get(columns.indexOf(name))));
  }

  @Override
  public void close() {
    if (!versions.isEmpty()) {
      print(versions.get(versions.size() - 1));
    }

    super.close();
  }

  private void print(Alert alert) {
    text(
        "%s by %s in %s: score %d, %s"
            .formatted(
                alert.rule().ruleName(),
                alert.owner(),
                alert.symbol(),
                alert.score(),
                alert.status()));
    text(
        "Alert %s, from %s to %s"
            .formatted(alert.alertId(), time(alert.startNs()), time(alert.endNs())));
    if (!alert.counterparties().isEmpty()) {
      text("With " + String.join(", ", alert.counterparties()));
    }

    text("");
    text(alert.summary());
    table(
        List.of("measured", "value", "threshold"),
        alert.measurements(),
        each ->
            Arrays.asList(
                each.name(),
                BigDecimal.valueOf(each.value()).stripTrailingZeros().toPlainString(),
                each.threshold()));
    table(
        List.of("time", "event_type", "order_id", "channel", "sequence"),
        alert.events(),
        each ->
            Arrays.asList(
                time(each.tsNs()),
                each.eventType(),
                each.orderId(),
                each.channel(),
                each.sequence() < 0 ? null : each.sequence()));
    if (alert.eventsOmitted() > 0) {
      text("and " + alert.eventsOmitted() + " more events");
    }

    pairs("parameter of rule version " + alert.ruleVersion(), alert.parameters());
    pairs("reference data", alert.reference());
    table(
        List.of("version", "status", "source", "score", "occurrences", "settled"),
        versions,
        each ->
            List.of(
                each.version(),
                each.status().name(),
                each.source().name(),
                each.score(),
                each.occurrences(),
                time(each.decidedNs())));
  }

  private void pairs(String title, Map<String, String> values) {
    table(
        List.of(title, "value"),
        List.copyOf(values.entrySet()),
        each -> List.of(each.getKey(), each.getValue()));
  }

  private <T> void table(
      List<String> header, List<T> items, Function<T, List<@Nullable Object>> row) {
    if (!items.isEmpty()) {
      text("");
      try (TablePrinter table = new TablePrinter(out)) {
        table.start(header);
        items.forEach(item -> table.add(row.apply(item)));
      }
    }
  }

  private void text(String text) {
    line(Texts.visible(text));
  }

  private static String time(long ns) {
    return Instant.EPOCH.plusNanos(ns).toString();
  }
}
