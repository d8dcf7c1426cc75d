package io.tapelake.queries.evidence;

import static io.tapelake.queries.Sql.literal;
import static io.tapelake.queries.evidence.Selection.literals;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.detection.Alert;
import io.tapelake.queries.NamedRows;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.queries.asof.Pins;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tells what orders did, for the console. An alert's orders are chosen as for a pack. It reads a
 * bounded number of rows, all through Trino.
 */
public final class Narrator {
  private static final int MOST_ROWS = 20_000;

  /** How far back an order is followed. */
  public static final int DAYS = 7;

  private static final int NARROWING = 8;

  // What tells copies apart, and what a page shows.
  private static final String COLUMNS =
      """
      ts_ns, trading_date, venue, symbol, event_type, order_id, side, limit_price, quantity,
        displayed_quantity, leaves_quantity, cumulative_quantity, last_price, last_quantity,
        client_order_id, venue_order_id, exec_id, ref_exec_id, match_id, liquidity, initiator,
        account, trader, text, protocol, sender, target, raw, channel, sequence, publish_ns,
        coalesce(parent_order_id, element_at(extra, '526')) AS parent_order_id""";

  private final Trino trino;
  private final Pins pins;

  /** The pins must include {@code orders}. */
  public Narrator(Trino trino, Pins pins) {
    this.trino = trino;
    this.pins = pins;
  }

  /** Reads a row of {@code alerts}, by column name and without its nulls. */
  public static Alert alert(Map<String, Object> row) {
    return Acts.alert(Json.of(row));
  }

  /** An alert's episode, or its start if there is too much of it. */
  public Narrative episode(Map<String, Object> alertRow) {
    Alert alert = alert(alertRow);
    Exhibit whole = exhibit(alert);
    List<JsonNode> rows =
        rows(
            "symbol IN (%s) AND %s AND order_id IN (%s)"
                .formatted(
                    literals(whole.symbols()),
                    lives(alert.tradingDate()),
                    literals(whole.orderIds())));
    long toNs = reach(rows, whole.fromNs(), whole.toNs());
    Exhibit exhibit =
        new Exhibit(
            "",
            alert.alertId(),
            alert.tradingDate(),
            whole.symbols(),
            whole.fromNs(),
            toNs,
            whole.orderIds(),
            whole.owners());
    Activity activity =
        new Activity(new Contents(exhibit, List.of(Json.of(alertRow)), rows, List.of(), List.of()));

    Set<Alert.EventRef> absent = new HashSet<>(alert.events());
    rows.forEach(row -> absent.remove(Acts.reference(row)));
    List<String> caveats = new ArrayList<>();
    if (toNs < alert.endNs()) {
      caveats.add(cutShort(toNs));
    } else if (!absent.isEmpty()) {
      caveats.add(
          "The alert cites %s that cannot be shown: withdrawn, not yet stored, or of another desk."
              .formatted(Words.count(absent.size(), "event")));
    }

    Set<String> involved = new HashSet<>();
    activity.acts.stream().filter(activity::isInvolved).forEach(act -> involved.add(act.order()));
    Narration narration =
        new Narration(activity.acts, activity::isOwners, act -> involved.contains(act.order()));
    return new Narrative(
        exhibit.fromNs(),
        toNs,
        activity.fromNs,
        activity.toNs,
        narration.story(),
        narration.events(),
        narration.spans(),
        caveats);
  }

  /** All orders of a symbol that were alive in a window, or only an account's. */
  public Narrative window(
      String symbol, @Nullable String account, LocalDate date, long fromNs, long toNs) {
    String alive =
        """
        SELECT order_id FROM orders
        WHERE symbol = %s AND %s
        GROUP BY order_id
        HAVING %s AND min(ts_ns) <= %s AND (max(ts_ns) FILTER (WHERE event_type NOT IN ('BUST', 'CORRECTION')) >= %5$s
          OR bool_or(ts_ns BETWEEN %5$s AND %4$s)
          OR (max(trading_date) >= %6$s OR bool_or(time_in_force IN ('GTC', 'GTD')))
            AND bool_or(event_type IN ('NEW', 'REPLACE', 'FILL'))
            AND NOT bool_or(event_type IN ('CANCEL', 'EXPIRE', 'REJECT', 'DONE_FOR_DAY')
              OR event_type = 'FILL' AND coalesce(leaves_quantity, 0) = 0))"""
            .formatted(
                literal(symbol),
                Selections.days(date, DAYS, DAYS),
                account == null ? "true" : "bool_or(account = " + literal(account) + ")",
                toNs,
                fromNs,
                literal(date));
    List<JsonNode> rows =
        rows(
            "symbol = %s AND %s AND order_id IN (%s)"
                .formatted(literal(symbol), lives(date), alive));
    long reachNs = reach(rows, fromNs, toNs);
    Narration narration =
        new Narration(Acts.of(rows, Map.of(), List.of()), any -> true, any -> true);
    return new Narrative(
        fromNs,
        toNs,
        fromNs,
        toNs,
        List.of(),
        narration.events(),
        narration.spans(),
        reachNs < toNs ? List.of(cutShort(reachNs)) : List.of());
  }

  /**
   * The messages of some orders within so many days of a date.
   *
   * @param venueOrders each a venue, a space and its id for an order, which finds other sessions'
   */
  public List<Narrative.Message> messages(
      Collection<String> orderIds, Collection<String> venueOrders, LocalDate date, int days) {
    return rows(
            "%s AND (order_id IN (%s) OR trading_date = %s AND venue || ' ' || venue_order_id IN (%s))"
                .formatted(
                    Selections.days(date, days, days),
                    literals(orderIds),
                    literal(date),
                    literals(venueOrders)))
        .stream()
        .map(Narration::message)
        .toList();
  }

  private Exhibit exhibit(Alert alert) {
    PinnedTable orders = pins.table("orders");
    Long snapshotId = orders.snapshotToScan();
    Map<String, Pin> pinned =
        snapshotId == null
            ? Map.of()
            : Map.of("orders", Pin.of("orders", snapshotId, orders.progress()));
    long marginNs = PackRequest.MARGIN.toNanos();
    for (long lengthNs = alert.endNs() - alert.startNs() + marginNs; ; lengthNs /= NARROWING) {
      PackRequest request =
          new PackRequest(
              alert.alertId(),
              "console",
              AsOf.NOW,
              Duration.ofNanos(Math.min(marginNs, lengthNs)),
              Long.MIN_VALUE,
              alert.startNs() + lengthNs);
      try {
        return new Scoping(RowSource.of(trino), pinned, UnaryOperator.identity(), request)
            .exhibit("", alert);
      } catch (Scoping.TooMuch e) {
        if (lengthNs < marginNs / 1000) {
          throw e;
        }
      }
    }
  }

  /** The earliest, if there are too many. */
  private List<JsonNode> rows(String condition) {
    List<JsonNode> rows = new ArrayList<>();
    trino.run(
        pins.sql(
            "SELECT %s FROM orders WHERE %s ORDER BY ts_ns, channel, sequence LIMIT %s"
                .formatted(COLUMNS, condition, MOST_ROWS)),
        new NamedRows(row -> rows.add(Json.of(row))));
    return rows;
  }

  private static String lives(LocalDate date) {
    return Selections.days(date, DAYS, Selections.ORDER_DAYS);
  }

  /** The time up to which the rows are whole. */
  private static long reach(List<JsonNode> rows, long fromNs, long toNs) {
    return rows.size() < MOST_ROWS
        ? toNs
        : Math.max(fromNs, Math.min(toNs, Json.number(rows.get(MOST_ROWS - 1), "ts_ns") - 1));
  }

  private static String cutShort(long ns) {
    return "There are too many order events to show at once, so they stop at %s UTC. The explorer shows any other stretch."
        .formatted(Words.clock(ns));
  }
}
