package io.tapelake.benchmarks.book;

import io.tapelake.queries.Trino;
import io.tapelake.queries.book.Instrument;
import io.tapelake.queries.book.TradingDay;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * The book in SQL. Each row says what is left of its order, so neither way needs a join, a window
 * or a sort of the events, and the filter prunes by partition, bucket and row group.
 */
enum TrinoBook {
  /** A replace is unnested into its two orders. */
  ONE_SCAN(
      """
      SELECT reference, side, event_type, price,
             if(reference = venue_order_id, leaves_quantity, 0) AS leaves
      FROM events CROSS JOIN UNNEST(ARRAY[venue_order_id, previous_venue_order_id]) AS t (reference)
      WHERE reference IS NOT NULL"""),

  /** Replaced orders are read again. */
  TWO_SCANS(
      """
      SELECT venue_order_id AS reference, side, event_type, price, leaves_quantity AS leaves
      FROM events
      UNION ALL
      SELECT previous_venue_order_id, side, NULL, NULL, 0 FROM events WHERE event_type = 'REPLACE'""");

  private static final String QUERY =
      """
      WITH events AS (
        SELECT * FROM market_data
        WHERE symbol = ? AND venue = ? AND trading_date = DATE '%s'
          AND ts BETWEEN %s AND %s AND ts_ns <= %s
          AND event_type IN ('ADD', 'REPLACE', 'EXECUTE', 'CANCEL', 'DELETE')),
      steps AS (%s),
      resting AS (
        SELECT bool_or(side = 'BUY') AS buys, min(leaves) AS quantity,
               max(if(event_type IN ('ADD', 'REPLACE'), price)) AS price
        FROM steps GROUP BY reference)
      SELECT if(buys, 'BUY', 'SELL'), price, sum(quantity), count(*)
      FROM resting WHERE quantity > 0 AND price IS NOT NULL AND buys IS NOT NULL
      GROUP BY buys, price ORDER BY buys DESC, if(buys, -price, price)""";

  private final String steps;

  TrinoBook(String steps) {
    this.steps = steps;
  }

  List<List<String>> levels(Trino trino, Instrument instrument, long atNs) {
    TradingDay day = TradingDay.of(atNs);
    String sql = QUERY.formatted(day.date(), time(day.firstNs()), time(atNs), atNs, steps);
    Lines lines = new Lines();
    trino.query(sql, List.of(instrument.symbol(), instrument.venue()), lines);
    return lines.rows;
  }

  private static String time(long tsNs) {
    String text = Instant.ofEpochSecond(0, tsNs).truncatedTo(ChronoUnit.MICROS).toString();
    return "TIMESTAMP '" + text.replace('T', ' ').replace("Z", " UTC") + "'";
  }
}
