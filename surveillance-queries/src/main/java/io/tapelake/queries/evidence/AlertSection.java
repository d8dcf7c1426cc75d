package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.detection.Alert;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** One alert's part of the report. */
final class AlertSection {
  private static final int LEVELS = 5;
  private static final int MOST_LEVELS = 12;
  private static final int MOST_EVENTS = 200;

  private final Activity activity;
  private final Alert alert;
  private final Html html = new Html();

  private AlertSection(Activity activity) {
    this.activity = activity;
    this.alert = activity.alert;
  }

  static Html of(Activity activity, JsonNode book) {
    AlertSection section = new AlertSection(activity);
    section.heading();
    section.story();
    section.books(book);
    section.rule();
    section.events();
    return section.html;
  }

  private void heading() {
    html.add(
            "<h2>Alert of %s by %s in %s</h2>\n",
            Words.of(alert.rule().ruleName()), alert.owner(), alert.symbol())
        .add("<p class='summary'>%s</p>\n", alert.summary())
        .table(
            List.of(
                "Alert",
                "Status",
                "#Score",
                "Trading date",
                "From (UTC)",
                "#Lasting",
                "Desk",
                "With"),
            List.of(
                List.of(
                    alert.alertId(),
                    alert.status(),
                    alert.score(),
                    alert.tradingDate(),
                    Json.time(alert.startNs()),
                    Words.duration(alert.endNs() - alert.startNs()),
                    Objects.requireNonNullElse(alert.desk(), ""),
                    String.join(", ", alert.counterparties()))));
  }

  private void story() {
    List<Story.Sentence> story = Story.of(activity);
    html.add("<h3>What happened</h3>\n<ol class='story'>\n");
    for (Story.Sentence sentence : story) {
      String from = Words.duration(sentence.fromNs() - alert.startNs());
      String to = Words.duration(sentence.toNs() - alert.startNs());
      html.add(
          "<li><span>%s</span> %s</li>\n",
          from.equals(to) ? from : from + " to " + to, sentence.text());
    }

    html.add("</ol>\n%s", Chart.of(activity, story));
  }

  private void books(JsonNode book) {
    // A venue that had any book by the last moment is listed there. The busiest comes first.
    List<String> venues =
        book.path("after").path("venues").propertyStream().map(Map.Entry::getKey).toList();
    Map<String, Integer> acts = new HashMap<>();
    activity.acts.stream()
        .filter(Act::isCited)
        .forEach(act -> acts.merge(Json.text(act.row(), "venue"), 1, Integer::sum));
    for (String venue :
        venues.stream()
            .sorted(Comparator.comparing(name -> -acts.getOrDefault(name, -1)))
            .toList()) {
      html.add("<h3>The book at %s</h3>\n<div class='books'>\n", venue);
      for (String moment : Contents.MOMENTS) {
        JsonNode sides = book.path(moment).path("venues").path(venue);
        List<List<?>> rows = levels("offer", sides.path("offers"));
        Collections.reverse(rows);
        rows.addAll(levels("bid", sides.path("bids")));
        html.add(
                "<div><h4>%s, at %s</h4>",
                moment, Words.clock(Json.number(book.path(moment), "at_ns")))
            .table(List.of("Side", "#Price", "#Size", "#Owner's"), rows)
            .add("%s</div>\n", rows.isEmpty() ? "No orders." : "");
      }

      html.add("</div>\n");
    }
  }

  /** The best levels, and further as far as the owner has orders. */
  private static List<List<?>> levels(String side, JsonNode levels) {
    int count = Math.min(LEVELS, levels.size());
    for (int i = count; i < Math.min(MOST_LEVELS, levels.size()); i++) {
      count = Json.text(levels.get(i), "owner_quantity").equals("0") ? count : i + 1;
    }

    List<List<?>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      JsonNode level = levels.get(i);
      String owned = Words.number(Json.decimal(level, "owner_quantity"));
      rows.add(
          List.of(
              new Html().add("<span class='%s'>%s</span>", side, side),
              Words.price(Json.decimal(level, "price")),
              Words.number(Json.decimal(level, "quantity")),
              owned.equals("0") ? "" : new Html().add("<mark>%s</mark>", owned)));
    }

    return rows;
  }

  private void rule() {
    html.add(
            "<h3>Why version %s of the rule raised it</h3>\n<div class='columns'>",
            alert.ruleVersion())
        .table(
            List.of("Measured", "#Value", "Threshold"),
            alert.measurements().stream()
                .map(
                    each ->
                        List.of(
                            each.name(),
                            Double.isFinite(each.value())
                                ? Words.number(BigDecimal.valueOf(each.value()))
                                : "",
                            Objects.requireNonNullElse(each.threshold(), "")))
                .toList())
        .table(List.of("Parameter", "#Value"), pairs(alert.parameters()))
        .table(List.of("Reference data", "Value"), pairs(alert.reference()))
        .add("</div>\n")
        .table(
            List.of(
                "#Version of the alert",
                "Status",
                "Source",
                "#Score",
                "#Occurrences",
                "Settled (UTC)"),
            activity.contents.versions().stream()
                .map(
                    row ->
                        Stream.of("version", "status", "source", "score", "occurrences", "ts")
                            .map(column -> Json.text(row, column))
                            .toList())
                .toList());
  }

  private void events() {
    List<Act> involved = activity.acts.stream().filter(activity::isInvolved).toList();
    List<Act> listed =
        involved.size() <= MOST_EVENTS ? involved : involved.stream().filter(Act::isCited).toList();
    Map<String, Integer> orders = new HashMap<>();
    List<List<?>> events = new ArrayList<>();
    List<List<?>> messages = new ArrayList<>();
    for (Act act : listed) {
      orders.putIfAbsent(act.order(), orders.size() + 1);
      String time = Json.time(act.ns());
      events.add(
          List.of(
              time.startsWith(Json.time(alert.startNs()).substring(0, 10))
                  ? Words.clock(act.ns())
                  : time,
              act.isCited() ? new Html().add("<b>%s *</b>", act.type()) : act.type(),
              orders.getOrDefault(act.order(), 0),
              Json.text(act.row(), "side"),
              Words.number(act.quantity()),
              Words.price(act.price()),
              Json.text(act.row(), "venue"),
              Json.text(act.row(), "account"),
              Json.text(act.row(), "trader"),
              Json.text(act.row(), "client_order_id"),
              Json.text(act.row(), "text")));
      for (JsonNode copy : act.copies()) {
        messages.add(
            List.of(
                Json.text(copy, "channel"),
                Json.text(copy, "sequence"),
                new Html()
                    .add(
                        "<code>%s</code>", copy.has("raw") ? Contents.message(copy) : "not kept")));
      }
    }

    Contents contents = activity.contents;
    html.add("<h3>Events</h3>\n")
        .add(
            "<p>These are %s of the orders involved, each once however many sessions reported it. The alert cites those with a star.",
            listed.size() == involved.size()
                ? "the events"
                : "the first and last of " + Words.count(involved.size(), "event"))
        .add(
            " The folder %s has %s of orders, and the feed's %s from %s to %s UTC.</p>\n",
            contents.exhibit().folder(),
            Words.count(contents.orders().size(), "row"),
            Words.count(contents.market().size(), "message"),
            Words.clock(contents.exhibit().fromNs()),
            Words.clock(contents.exhibit().toNs()))
        .table(
            List.of(
                "Time (UTC)",
                "Event",
                "#Order",
                "Side",
                "#Size",
                "#Price",
                "Venue",
                "Account",
                "Trader",
                "Client's id",
                "Text"),
            events)
        .add("<details><summary>The original messages of those events</summary>\n")
        .table(List.of("Channel", "#Number", "Message as received, less passwords"), messages)
        .add("</details>\n");
  }

  private static List<List<String>> pairs(Map<String, String> values) {
    return values.entrySet().stream().map(each -> List.of(each.getKey(), each.getValue())).toList();
  }
}
