package io.tapelake.queries.evidence;

import static io.tapelake.queries.Sql.literal;
import static io.tapelake.queries.evidence.Selection.literals;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/**
 * The queries of format 1. Every pack ever made is verified with them, so they must go on selecting
 * the same rows and columns. That is why they do not follow the tables' own lists of columns.
 */
final class Selections {
  private static final String ALERTS =
      """
      ts, ts_ns, trading_date, alert_id, version, status, source, rule, score, owner, desk, symbol,
        summary, start_ns, end_ns, occurrences, counterparties, measurements, rule_version, parameters,
        reference_data, events, events_omitted, channel, publish_ns,
        kafka_topic, kafka_partition, kafka_offset""";

  private static final String ORDERS =
      """
      ts, ts_ns, trading_date, venue, symbol, event_type, order_id, side, order_type, time_in_force,
        limit_price, stop_price, quantity, displayed_quantity, leaves_quantity, cumulative_quantity,
        last_price, last_quantity, currency, order_status, client_order_id, previous_client_order_id,
        venue_order_id, parent_order_id, exec_id, ref_exec_id, match_id, liquidity, cancel_reason,
        reject_reason, initiator, firm, client_id, account, trader, desk, algo_id, capacity,
        source_symbol, isin, security_id, text, protocol, message_type, sender, target, extra, raw,
        flags, channel, sequence, accept_ns, sending_ns, ingress_ns, publish_ns,
        kafka_topic, kafka_partition, kafka_offset""";

  private static final String MARKET_DATA =
      """
      ts, ts_ns, trading_date, venue, symbol, event_type, side, price, quantity, leaves_quantity,
        venue_order_id, previous_venue_order_id, match_id, resting_price, printable, participant,
        cross_type, paired_quantity, near_price, far_price, status, currency, source_symbol,
        message_type, stock_locate, tracking_number, extra, flags, channel, sequence, ingress_ns,
        publish_ns, kafka_topic, kafka_partition, kafka_offset""";

  private static final String CASE_HISTORY =
      """
      case_id, step, action, acted_at, acted_by, note, status, title, assignee, alert_ids,
        desk, request_id""";

  /** Those whose rows a pack copies. */
  static final List<String> TABLES = List.of("alerts", "orders", "market_data", "case_history");

  private static final List<String> EVENT_KEY = List.of("channel", "sequence", "ts_ns");

  /** How far an order is followed either way, which is as long as a bust can take. */
  static final int ORDER_DAYS = 92;

  /** The day under which {@code reconcile} counts a receipt. */
  static final String RECEIPT_DAY =
      "coalesce(trading_date, date_add('day', publish_ns / 86400000000000, DATE '1970-01-01'))";

  private Selections() {}

  /** Takes one of {@link #TABLES}. */
  static List<String> columns(String table) {
    String names = List.of(ALERTS, ORDERS, MARKET_DATA, CASE_HISTORY).get(TABLES.indexOf(table));
    return List.of(names.split(",\\s+"));
  }

  /** Every version. */
  static Selection alert(String folder, String alertId) {
    return new Selection(
        folder + "/alert",
        "alerts",
        List.of("alert_id", "version", "source"),
        "SELECT %s\nFROM known\nWHERE alert_id = %s\nORDER BY version, kafka_offset\n"
            .formatted(ALERTS, literal(alertId)));
  }

  static Selection orders(Exhibit exhibit) {
    return new Selection(
        exhibit.file("orders"),
        "orders",
        EVENT_KEY,
        """
        SELECT %s
        FROM known
        WHERE symbol IN (%s)
          AND (ts IS NULL OR %s)
          AND order_id IN (%s)
        ORDER BY ts_ns, channel, sequence
        """
            .formatted(
                ORDERS,
                literals(exhibit.symbols()),
                days(exhibit.tradingDate(), ORDER_DAYS, ORDER_DAYS),
                literals(exhibit.orderIds())));
  }

  static Selection market(Exhibit exhibit) {
    return new Selection(
        exhibit.file("market"),
        "market_data",
        EVENT_KEY,
        """
        SELECT %s
        FROM known
        WHERE %s
          AND ts_ns BETWEEN %s AND %s
        ORDER BY ts_ns, channel, sequence
        """
            .formatted(MARKET_DATA, marketDay(exhibit), exhibit.fromNs(), exhibit.toNs()));
  }

  /** The latest row of each order that was in the book as the market's events begin. */
  static Selection resting(Exhibit exhibit) {
    return new Selection(
        exhibit.file("resting"),
        "market_data",
        EVENT_KEY,
        """
        , earlier AS (
          SELECT * FROM known
          WHERE %s
            AND ts_ns < %s
            AND event_type IN ('ADD', 'EXECUTE', 'CANCEL', 'DELETE', 'REPLACE'))
        , latest AS (
          SELECT venue AS its_venue, reference, max(ROW(
            ts_ns, coalesce(sequence, 0), coalesce(reference = venue_order_id AND leaves_quantity > 0, false)
          )) AS event
          FROM earlier
          CROSS JOIN UNNEST(ARRAY[venue_order_id, previous_venue_order_id]) AS touched (reference)
          WHERE reference IS NOT NULL
          GROUP BY venue, reference)
        SELECT %s
        FROM earlier
        JOIN latest ON venue_order_id = reference AND ts_ns = event[1]
          AND coalesce(sequence, 0) = event[2] AND venue IS NOT DISTINCT FROM its_venue
        WHERE event[3]
        ORDER BY ts_ns, channel, sequence
        """
            .formatted(marketDay(exhibit), exhibit.fromNs(), MARKET_DATA));
  }

  /** What was counted as the messages were decoded, for each channel and day. */
  static Selection receipts(Map<String, List<LocalDate>> channels) {
    StringBuilder wanted = new StringBuilder("false");
    channels.forEach(
        (channel, days) ->
            days.forEach(
                day ->
                    wanted.append(
                        "\n  OR channel = %s AND day = DATE '%s'"
                            .formatted(literal(channel), day))));
    return new Selection(
        "receipts",
        "receipts",
        List.of("channel", "day"),
        """
        SELECT channel, day, count(*) AS receipts, sum(messages) AS messages, sum(stored) AS stored,
          sum(dead_letters) AS dead_letters, sum(events) AS events, sum(missing) AS missing,
          sum(CAST(digest AS decimal(38, 0))) AS digest_sum
        FROM (SELECT *, %s AS day FROM known)
        WHERE %s
        GROUP BY channel, day
        ORDER BY day, channel
        """
            .formatted(RECEIPT_DAY, wanted));
  }

  static Selection caseHistory(String caseId, int steps) {
    return new Selection(
        "case",
        "case_history",
        List.of("case_id", "step"),
        """
        SELECT %s
        FROM known
        WHERE case_id = %s AND step <= %s
        ORDER BY step
        """
            .formatted(CASE_HISTORY, literal(caseId), steps));
  }

  /** The UTC days about a trading date, which lets Trino skip partitions. */
  static String days(LocalDate date, int before, int after) {
    return "ts >= TIMESTAMP '%s 00:00 UTC' AND ts < TIMESTAMP '%s 00:00 UTC'"
        .formatted(date.minusDays(before), date.plusDays(after + 1));
  }

  private static String marketDay(Exhibit exhibit) {
    return "symbol IN (%s) AND trading_date = DATE '%s'\n    AND %s"
        .formatted(
            literals(exhibit.symbols()), exhibit.tradingDate(), days(exhibit.tradingDate(), 7, 1));
  }
}
