package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.detection.Alert;
import io.tapelake.reconciliation.Report;
import io.tapelake.reconciliation.Scope;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers one pack's files from the pinned commits. It keeps one alert's rows at a time. */
final class Assembly {
  private final RowSource source;
  private final Map<String, Pin> pins;
  private final Scoping scoping;

  private final Archive archive = new Archive();
  private final ReportPage report = new ReportPage();
  private final List<Exhibit> exhibits = new ArrayList<>();
  private final List<String> caveats = new ArrayList<>();
  private final Set<String> desks = new HashSet<>();
  private final Map<String, Set<Long>> publishTimes = new TreeMap<>();

  Assembly(RowSource source, Map<String, Pin> pins, Scoping scoping) {
    this.source = source;
    this.pins = pins;
    this.scoping = scoping;
  }

  void addCase(String caseId, int steps) {
    report.addCase(take(Selections.caseHistory(caseId, steps)));
  }

  /** Takes a way to learn what is wrong with the alert's books. */
  void addAlert(String alertId, Function<Contents, List<String>> bookCaveats) {
    String folder = "alert-" + (exhibits.size() + 1);
    List<JsonNode> versions = take(Selections.alert(folder, alertId));
    if (versions.isEmpty()) {
      throw Evidence.notFound(alertId);
    }

    Alert alert = Acts.alert(Contents.latest(versions));
    Exhibit exhibit = scoping.exhibit(folder, alert);
    Function<Selection, List<JsonNode>> events =
        selection -> {
          List<JsonNode> rows = take(selection);
          if (rows.size() > RowSource.MAX_ROWS) {
            throw Scoping.tooMuch(
                alert, Words.count(RowSource.MAX_ROWS, "row") + " of " + selection.table());
          }

          noteChannels(rows);
          return rows;
        };
    Contents contents =
        new Contents(
            exhibit,
            versions,
            events.apply(Selections.orders(exhibit)),
            events.apply(Selections.resting(exhibit)),
            events.apply(Selections.market(exhibit)));

    Activity activity = new Activity(contents);
    JsonNode book = contents.book(activity.moments());
    archive.add(exhibit.file(Contents.BOOK), Json.document(book));
    archive.add(exhibit.file(Contents.PARAMETERS), Json.document(contents.parameters()));
    archive.add(exhibit.file(Contents.MESSAGES), contents.messages());
    report.addAlert(activity, book);

    exhibits.add(exhibit);
    desks.add(Json.text(contents.alert(), "desk"));
    Stream.concat(activity.caveats().stream(), bookCaveats.apply(contents).stream())
        .forEach(caveat -> caveats.add("Alert " + alertId + ": " + caveat));
  }

  /** That of all the alerts, or null unless they share one. */
  @Nullable String desk() {
    return desks.size() == 1 && !desks.contains("") ? desks.iterator().next() : null;
  }

  /** Adds what concerns all the alerts. The draft lacks its exhibits, channels and caveats. */
  Archive finish(Manifest draft, Function<Scope, Report> reconcile) {
    if (!draft.restriction().isNone()) {
      // Receipts count every desk's messages, and a difference may name any desk's fill.
      caveats.addAll(0, draft.restriction().caveats());
      return seal(draft.with(exhibits, Map.of(), caveats), Json.object());
    }

    Map<String, List<LocalDate>> channels = scoping.channels(publishTimes);
    take(Selections.receipts(channels));
    JsonNode completeness = Completeness.check(channels, reconcile);
    archive.add(Completeness.FILE, Json.document(completeness));

    for (String channel : publishTimes.keySet()) {
      if (!channels.containsKey(channel)) {
        caveats.add(
            "Channel '" + channel + "' has no receipts, so its completeness is not checked.");
      }
    }

    caveats.addAll(Json.texts(completeness.path("differences")));
    return seal(draft.with(exhibits, channels, caveats), completeness);
  }

  private Archive seal(Manifest manifest, JsonNode completeness) {
    archive.add(Manifest.FILE, Json.document(manifest.toJson()));
    archive.add(ReportPage.FILE, report.render(manifest, completeness, archive.hashes()));
    archive.add(Archive.SUMS, archive.sums());
    return archive;
  }

  List<String> caveats() {
    return List.copyOf(caveats);
  }

  private List<JsonNode> take(Selection selection) {
    List<JsonNode> rows = source.pinned(selection, pins);
    archive.add(selection.rowsFile(), Json.lines(rows));
    Pin pin = pins.get(selection.table());
    archive.add(
        selection.sqlFile(),
        pin == null
            ? "-- The table " + selection.table() + " had no commit.\n"
            : selection.pinned(pin));
    return rows;
  }

  // A channel's day changes only with the UTC day or the trading date, so two rows of each will do.
  private void noteChannels(List<JsonNode> rows) {
    Map<List<String>, LongSummaryStatistics> spans = new HashMap<>();
    for (JsonNode row : rows) {
      if (row.has("publish_ns")) {
        String utcDay = row.has("ts") ? Json.text(row, "ts").substring(0, 10) : "";
        spans
            .computeIfAbsent(
                List.of(Json.text(row, "channel"), Json.text(row, "trading_date"), utcDay),
                unused -> new LongSummaryStatistics())
            .accept(Json.number(row, "publish_ns"));
      }

      publishTimes.computeIfAbsent(Json.text(row, "channel"), unused -> new TreeSet<>());
    }

    spans.forEach(
        (key, span) ->
            publishTimes
                .computeIfAbsent(key.get(0), unused -> new TreeSet<>())
                .addAll(List.of(span.getMin(), span.getMax())));
  }
}
