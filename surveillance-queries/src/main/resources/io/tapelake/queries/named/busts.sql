-- The busts and corrections in a window, each beside the report that it names.
WITH
  given AS (SELECT
    TIMESTAMP '2026-03-02 15:00:00 UTC' AS "from", -- time, required: The window's start.
    TIMESTAMP '2026-03-02 15:05:00 UTC' AS "to", -- time, required: Its end, which is left out.
    CAST(NULL AS varchar) AS symbol -- symbol: Only this symbol.
  ),
  -- Only a bound of the column's own type prunes partitions.
  span AS (
    SELECT *,
      CAST(date_trunc('second', "from") AS timestamp(6) with time zone) AS first_ts,
      CAST("to" AS timestamp(6) with time zone) AS last_ts
    FROM given),
  amendments AS (
    SELECT o.* FROM distinct_orders o, given
    WHERE event_type IN ('BUST', 'CORRECTION')
      AND trading_date IN (SELECT trading_date FROM orders, span WHERE ts BETWEEN first_ts AND last_ts
        AND event_type IN ('BUST', 'CORRECTION'))
      AND from_unixtime_nanos(ts_ns) >= "from" AND from_unixtime_nanos(ts_ns) < "to"
      AND (given.symbol IS NULL OR o.symbol = given.symbol)),
  reports AS (
    SELECT o.* FROM orders o, span
    WHERE event_type IN ('FILL', 'CORRECTION')
      AND ts BETWEEN first_ts - INTERVAL '92' DAY AND last_ts + INTERVAL '1' DAY
      AND (span.symbol IS NULL OR o.symbol = span.symbol)),
  -- As in executions, the report of the same order is preferred, then that of the same day.
  paired AS (
    SELECT a.*, r.ts_ns AS named_ns, r.event_type AS named_type, r.last_price AS named_price,
      r.last_quantity AS named_quantity,
      row_number() OVER (
        PARTITION BY a.channel, a.trading_date, a.sequence, a.ts_ns, a.order_id, a.exec_id, a.side
        ORDER BY contains(a.order_ids, r.order_id) DESC, r.trading_date = a.trading_date DESC,
          r.ts_ns DESC, r.channel, r.sequence) AS fit
    FROM amendments a
    LEFT JOIN reports r
      ON r.exec_id = a.ref_exec_id
      AND (r.event_type = 'FILL' OR r.exec_id IS DISTINCT FROM a.exec_id)
      AND date_diff('day', r.trading_date, a.trading_date) BETWEEN -1 AND 90
      AND NOT coalesce(r.symbol <> a.symbol OR substr(r.side, 1, 3) <> substr(a.side, 1, 3), false)
      AND (contains(a.order_ids, r.order_id) OR r.channel = a.channel OR r.venue = a.venue))
SELECT from_unixtime_nanos(ts_ns) AS time, event_type, symbol, venue, side, last_price AS price,
  last_quantity AS quantity, named_type, from_unixtime_nanos(named_ns) AS named_time, named_price,
  named_quantity, exec_id, ref_exec_id, match_id, text, account, client_id, desk, order_id
FROM paired
WHERE fit = 1
ORDER BY ts_ns, channel, sequence, order_id
