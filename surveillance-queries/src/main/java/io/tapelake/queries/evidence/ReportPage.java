package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A pack's {@code report.html}: one page with no script, which asks for nothing outside itself. */
final class ReportPage {
  static final String FILE = "report.html";

  private final Html body = new Html();

  void addCase(List<JsonNode> history) {
    if (history.isEmpty()) {
      return;
    }

    JsonNode last = history.get(history.size() - 1);
    body.add("<h2>%s: %s</h2>\n", Json.text(last, "case_id"), Json.text(last, "title"))
        .table(
            List.of("#Step", "When (UTC)", "Who", "Action", "Status", "Assignee", "Note"),
            cells(history, "step", "acted_at", "acted_by", "action", "status", "assignee", "note"));
  }

  void addAlert(Activity activity, JsonNode book) {
    body.add("%s", AlertSection.of(activity, book));
  }

  /** Takes the hashes of the pack's other files. */
  String render(Manifest manifest, JsonNode completeness, Map<String, String> hashes) {
    String caseId = manifest.caseId();
    String title =
        "Evidence for "
            + (caseId == null ? "alert " + manifest.exhibits().get(0).alertId() : caseId);
    Html page =
        new Html()
            .add("<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n")
            .add(
                "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n")
            .add("<meta name='viewport' content='width=device-width'>\n")
            .add("<title>%s</title>\n<style>\n", title)
            .add(style())
            .add("</style>\n<h1>%s</h1>\n", title)
            .add(
                "<p>Made by %s at %s, from what was known %s. An alert is a reason to look, not a finding.</p>\n",
                manifest.createdBy(),
                manifest.createdAt(),
                manifest.asOf() == null ? "then" : "as of " + manifest.asOf());
    if (!manifest.caveats().isEmpty()) {
      page.add("<div class='caveats'><b>What this pack lacks</b><ul>\n");
      manifest.caveats().forEach(caveat -> page.add("<li>%s</li>\n", caveat));
      page.add("</ul></div>\n");
    }

    page.add("%s", body);
    if (manifest.restriction().isNone()) {
      completeness(page, completeness);
    }

    provenance(page, manifest, hashes);
    return page.add("</html>\n").toString();
  }

  private static void completeness(Html page, JsonNode completeness) {
    page.add("<h2>Completeness</h2>\n")
        .add(
            "<p>As the pack was made, what each of its channels received that day was compared with what is stored.</p>\n")
        .table(
            List.of(
                "Channel",
                "Day",
                "#Messages",
                "#Unreadable",
                "#Never arrived",
                "#Events",
                "#Rows found",
                "Verdict"),
            cells(
                completeness.path("days").valueStream().toList(),
                "channel",
                "day",
                "received",
                "dead_letters",
                "missing",
                "events",
                "rows",
                "verdict"));
    for (String list : List.of("differences", "notes")) {
      Json.texts(completeness.path(list)).forEach(sentence -> page.add("<p>%s</p>\n", sentence));
    }
  }

  private static void provenance(Html page, Manifest manifest, Map<String, String> hashes) {
    page.add("<h2>Where this comes from</h2>\n")
        .add(
            "<p>The orders' messages are the bytes as received, less passwords, and with SOH between FIX fields whatever a log had there. <b>The lake keeps no original bytes of ITCH"
                + " messages</b>, so the market's events are here only as decoded fields, with their channel and number.</p>\n")
        .add(
            "<p>This is pack %s, in format %s. Its rows were read from these commits, which the hold %s keeps."
                + " <code>tapelake evidence verify</code> reads them again and compares.</p>\n",
            manifest.packId(), manifest.format(), manifest.hold())
        .table(
            List.of("Table", "#Snapshot"),
            manifest.pins().values().stream()
                .map(pin -> List.of(pin.table(), Long.toString(pin.snapshotId())))
                .toList())
        .table(
            List.of("File", "SHA-256"),
            hashes.entrySet().stream()
                .map(
                    file ->
                        List.of(file.getKey(), new Html().add("<code>%s</code>", file.getValue())))
                .toList());
  }

  private static List<List<String>> cells(List<JsonNode> rows, String... columns) {
    return rows.stream()
        .map(row -> Stream.of(columns).map(column -> Json.text(row, column)).toList())
        .toList();
  }

  private static String style() {
    try (InputStream css = ReportPage.class.getResourceAsStream("report.css")) {
      return new String(Objects.requireNonNull(css).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
