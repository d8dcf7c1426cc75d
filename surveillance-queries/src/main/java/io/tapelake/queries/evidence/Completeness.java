package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.reconciliation.ChannelDay;
import io.tapelake.reconciliation.Report;
import io.tapelake.reconciliation.Scope;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** What {@code reconcile} says of a pack's channels and days, as the pack is made. */
final class Completeness {
  static final String FILE = "completeness.json";

  private Completeness() {}

  static JsonNode check(Map<String, List<LocalDate>> channels, Function<Scope, Report> reconcile) {
    Map<LocalDate, Set<String>> byDay = new TreeMap<>();
    channels.forEach(
        (channel, days) ->
            days.forEach(
                day -> byDay.computeIfAbsent(day, unused -> new TreeSet<>()).add(channel)));

    ObjectNode json = Json.object();
    ArrayNode days = json.putArray("days");
    Set<String> differences = new LinkedHashSet<>();
    Set<String> notes = new LinkedHashSet<>();
    byDay.forEach(
        (day, names) -> {
          Report report = reconcile.apply(new Scope(day, day, names));
          report.days().forEach(each -> days.add(json(each)));
          report.differences().forEach(difference -> differences.add(difference.sentence()));
          notes.addAll(report.notes());
        });
    json.set("differences", Json.of(differences));
    json.set("notes", Json.of(notes));
    return json;
  }

  private static JsonNode json(ChannelDay day) {
    return Json.object()
        .put("channel", day.channel())
        .put("day", day.day().toString())
        .put("received", day.received())
        .put("stored", day.stored())
        .put("duplicates", day.duplicates())
        .put("dead_letters", day.deadLetters())
        .put("session", day.session())
        .put("other", day.other())
        .put("events", day.events())
        .put("rows", day.rows())
        .put("in_kafka", day.inKafka())
        .put("receipt_digest", HexFormat.of().toHexDigits(day.receiptDigest()))
        .put("row_digest", HexFormat.of().toHexDigits(day.rowDigest()))
        .put("missing", day.missing())
        .put("withdrawn", day.withdrawn())
        .put("verdict", day.verdict().name());
  }
}
