package io.tapelake.console.replay;

import static io.tapelake.queries.Sql.literal;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.JsonRows;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Reply;
import io.tapelake.events.Symbols;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.asof.Times;
import io.tapelake.queries.evidence.Narrator;
import io.tapelake.queries.named.Investigation;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The firm's orders and fills, through Trino as the person, at any commit. */
final class OrderRoutes {
  private static final int LIFE_DAYS = 30;
  private static final int MOST_FILLS = 1_000;

  private OrderRoutes() {}

  static Reply activity(Call call) {
    Stretch stretch = Stretch.of(call.query());
    String account = call.query().text("account").orElse(null);
    return Reply.json(
        new Narrator(call.trino(), pins(call, stretch.date().minusDays(Narrator.DAYS)))
            .window(stretch.symbol(), account, stretch.date(), stretch.fromNs(), stretch.toNs()));
  }

  static Reply fills(Call call) {
    Stretch stretch = Stretch.of(call.query());
    String sql =
        """
        SELECT ts_ns, trading_date, venue, side, price, quantity, account, exec_id, order_id,
          corrected_ns
        FROM executions
        WHERE symbol = %s AND ts BETWEEN %s AND %s AND ts_ns BETWEEN %s AND %s%s
        ORDER BY ts_ns, fill_id
        LIMIT %s"""
            .formatted(
                literal(stretch.symbol()),
                literal(Times.instant(stretch.fromNs())),
                literal(Times.instant(stretch.toNs())),
                stretch.fromNs(),
                stretch.toNs(),
                call.query().text("account").map(id -> " AND account = " + literal(id)).orElse(""),
                MOST_FILLS + 1);
    JsonRows fills = new JsonRows();
    call.trino().run(pins(call, stretch.date().minusDays(1)).sql(sql), fills);
    int count = fills.rows().size();
    return Reply.json(
        Map.of(
            "fills",
            fills.rows().subList(0, Math.min(count, MOST_FILLS)),
            "has_more",
            count > MOST_FILLS));
  }

  static Reply life(Call call) {
    Parameters query = call.query();
    LocalDate date = query.date("date").orElseThrow(() -> Parameters.missing("date"));
    String wanted = query.required("id");
    Pins pins = pins(call, date.minusDays(LIFE_DAYS));
    List<String> arguments = new ArrayList<>(List.of("id=" + wanted, "days=" + LIFE_DAYS));
    onlySymbol(call, pins, wanted, date).ifPresent(symbol -> arguments.add("symbol=" + symbol));
    JsonRows events = new JsonRows();
    Investigation life = Investigation.find("order_life", Path.of(""));
    call.trino().run(life.with(arguments, date, null).sql(pins), events);

    Set<String> orderIds = new TreeSet<>();
    Set<String> venueOrders = new TreeSet<>();
    for (Map<String, @Nullable Object> event : events.rows()) {
      OffsetDateTime time = (OffsetDateTime) event.remove("time");
      event.put("ts_ns", time == null ? null : Times.nanos(time.toInstant()));
      orderIds.add(String.valueOf(event.get("order_id")));
      if (event.get("venue_order_id") instanceof String id && !id.matches("0*")) {
        venueOrders.add(event.get("venue") + " " + id);
      }
    }

    Narrator narrator = new Narrator(call.trino(), pins);
    return Reply.json(
        Map.of(
            "events",
            events,
            "messages",
            orderIds.isEmpty()
                ? List.of()
                : narrator.messages(orderIds, venueOrders, date, LIFE_DAYS)));
  }

  /** Trino skips other symbols' events only if it is told the symbol beforehand. */
  private static Optional<String> onlySymbol(Call call, Pins pins, String id, LocalDate date) {
    String sql =
        """
        SELECT DISTINCT symbol FROM orders
        WHERE trading_date = %s AND %s IN (order_id, client_order_id, venue_order_id)
        LIMIT 2"""
            .formatted(literal(date), literal(id));
    JsonRows found = new JsonRows();
    call.trino().run(pins.sql(sql), found);
    return found.rows().size() == 1
            && found.rows().get(0).get("symbol") instanceof String symbol
            && !symbol.isEmpty()
            && symbol.equals(Symbols.canonical(symbol))
        ? Optional.of(symbol)
        : Optional.empty();
  }

  private static Pins pins(Call call, LocalDate firstDay) {
    return Stretch.pins(call, "orders", "executions").since(firstDay);
  }
}
