package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * An exhibit's rows, and the files of format 1 that follow from them alone.
 *
 * @param versions of the alert, of which there is at least one
 */
record Contents(
    Exhibit exhibit,
    List<JsonNode> versions,
    List<JsonNode> orders,
    List<JsonNode> resting,
    List<JsonNode> market) {
  static final String BOOK = "book.json";
  static final String MESSAGES = "messages.txt";
  static final String PARAMETERS = "parameters.json";
  static final List<String> MOMENTS = List.of("before", "during", "after");

  /** Gets the rows of each of the exhibit's selections. */
  static Contents read(Exhibit exhibit, Function<Selection, List<JsonNode>> rows) {
    return new Contents(
        exhibit,
        rows.apply(Selections.alert(exhibit.folder(), exhibit.alertId())),
        rows.apply(Selections.orders(exhibit)),
        rows.apply(Selections.resting(exhibit)),
        rows.apply(Selections.market(exhibit)));
  }

  static JsonNode latest(List<JsonNode> versions) {
    return Collections.max(
        versions,
        Comparator.<JsonNode>comparingLong(row -> Json.number(row, "version"))
            .thenComparingLong(row -> Json.number(row, "kafka_offset")));
  }

  JsonNode alert() {
    return latest(versions);
  }

  boolean hasMarket() {
    return !resting.isEmpty() || !market.isEmpty();
  }

  /** What the alert's latest version was judged by. */
  JsonNode parameters() {
    JsonNode alert = alert();
    ObjectNode json =
        Json.object()
            .put("rule", Json.text(alert, "rule"))
            .put("rule_version", Json.text(alert, "rule_version"));
    json.set("parameters", document(alert, "parameters"));
    json.set("reference_data", document(alert, "reference_data"));
    return json;
  }

  /** Every level of every venue at each of the {@link #MOMENTS}, whose times must not fall. */
  JsonNode book(List<Long> times) {
    Ladders ladders = new Ladders(this);
    ObjectNode json = Json.object();
    for (int i = 0; i < MOMENTS.size(); i++) {
      ObjectNode moment = json.putObject(MOMENTS.get(i)).put("at_ns", times.get(i).toString());
      ObjectNode venues = moment.putObject("venues");
      ladders
          .at(times.get(i))
          .forEach(
              (venue, ladder) -> {
                ObjectNode sides = venues.putObject(venue);
                levels(ladder.bids(), sides.putArray("bids"));
                levels(ladder.offers(), sides.putArray("offers"));
              });
    }

    return json;
  }

  /** A line for each message that a row of {@code orders} keeps. */
  String messages() {
    return orders.stream()
        .filter(row -> row.has("raw"))
        .sorted(Json.IN_TIME)
        .map(
            row ->
                String.join(
                    "\t",
                    row.has("ts_ns") ? Json.time(Json.number(row, "ts_ns")) : "",
                    escaped(Json.text(row, "channel").getBytes(StandardCharsets.UTF_8)),
                    Json.text(row, "sequence"),
                    message(row) + "\n"))
        .distinct()
        .collect(Collectors.joining());
  }

  static String message(JsonNode row) {
    return escaped(Base64.getDecoder().decode(Json.text(row, "raw")));
  }

  /** Null if a mask has taken it. */
  private static JsonNode document(JsonNode alert, String column) {
    return alert.has(column) ? Json.parse(Json.text(alert, column)) : Json.of(null);
  }

  private static String escaped(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte b : bytes) {
      if (b >= ' ' && b <= '~' && b != '\\') {
        text.append((char) b);
      } else {
        HexFormat.of().toHexDigits(text.append("\\x"), b);
      }
    }

    return text.toString();
  }

  private static void levels(Map<BigDecimal, Ladders.Level> side, ArrayNode json) {
    side.forEach(
        (price, level) ->
            json.addObject()
                .put("price", Json.plain(price))
                .put("quantity", Json.plain(level.quantity()))
                .put("orders", Integer.toString(level.orders()))
                .put("owner_quantity", Json.plain(level.owned())));
  }
}
