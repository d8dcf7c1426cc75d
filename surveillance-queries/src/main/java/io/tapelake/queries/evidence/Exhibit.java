package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a pack holds about one alert.
 *
 * @param symbols as the rows store them, which an alias that came later may not
 * @param fromNs the first nanosecond of the market's events
 * @param toNs the last
 * @param orderIds the orders whose whole lives are there
 * @param owners of the accounts of the alert's owner and counterparties, by account
 */
record Exhibit(
    String folder,
    String alertId,
    LocalDate tradingDate,
    List<String> symbols,
    long fromNs,
    long toNs,
    List<String> orderIds,
    Map<String, String> owners) {

  static Exhibit of(JsonNode json) {
    Map<String, String> owners = new TreeMap<>();
    json.path("owners").forEachEntry((account, owner) -> owners.put(account, owner.asText()));
    return new Exhibit(
        Json.text(json, "folder"),
        Json.text(json, "alert_id"),
        LocalDate.parse(Json.text(json, "trading_date")),
        Json.texts(json.path("symbols")),
        Json.number(json, "from_ns"),
        Json.number(json, "to_ns"),
        Json.texts(json.path("order_ids")),
        owners);
  }

  JsonNode toJson() {
    ObjectNode json =
        Json.object()
            .put("folder", folder)
            .put("alert_id", alertId)
            .put("trading_date", tradingDate.toString())
            .put("from_ns", Long.toString(fromNs))
            .put("to_ns", Long.toString(toNs));
    json.set("symbols", Json.of(symbols));
    json.set("owners", Json.of(owners));
    json.set("order_ids", Json.of(orderIds));
    return json;
  }

  String file(String name) {
    return folder + "/" + name;
  }
}
