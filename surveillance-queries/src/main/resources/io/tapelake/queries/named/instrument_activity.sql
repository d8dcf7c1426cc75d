-- Every order event and market message of a symbol or ISIN in a window.
WITH
  given AS (SELECT
    'ACME' AS instrument, -- symbol, required: A symbol, an alias or an ISIN.
    TIMESTAMP '2026-03-02 15:00:00 UTC' AS "from", -- time, required: The window's start.
    TIMESTAMP '2026-03-02 15:05:00 UTC' AS "to", -- time, required: Its end, which is left out.
    true AS market -- boolean: Whether to list the public feed's messages too.
  ),
  -- Only a bound of the column's own type prunes partitions.
  span AS (
    SELECT *,
      CAST(date_trunc('second', "from") AS timestamp(6) with time zone) AS first_ts,
      CAST("to" AS timestamp(6) with time zone) AS last_ts
    FROM given),
  listed AS (
    SELECT i.symbol, transform(i.aliases, alias -> split_part(alias, '@', 1)) AS aliases
    FROM instruments i, given
    WHERE (instrument IN (i.symbol, i.isin)
        OR any_match(i.aliases, alias -> split_part(alias, '@', 1) = instrument))
      AND i.valid_from <= date("to") AND i.valid_to >= date("from")),
  -- Rows that were stored before the reference data keep their own spelling.
  symbols AS (
    SELECT instrument AS symbol FROM given
    UNION SELECT name FROM listed CROSS JOIN UNNEST(coalesce(aliases, ARRAY[]) || symbol) AS names (name)
    UNION SELECT symbol FROM orders, span
      WHERE ts BETWEEN first_ts AND last_ts AND isin = instrument AND symbol IS NOT NULL)
SELECT from_unixtime_nanos(ts_ns) AS time, source, symbol, venue, event_type, side, price, quantity,
  account, client_id, desk, order_id, venue_order_id, match_id, channel, sequence
FROM (
  SELECT ts_ns, 'orders' AS source, symbol, venue, event_type, side,
    coalesce(last_price, limit_price) AS price, coalesce(last_quantity, quantity) AS quantity,
    account, client_id, desk, order_id, venue_order_id, match_id, channel, sequence
  FROM distinct_orders
  WHERE symbol IN (SELECT symbol FROM symbols)
    AND trading_date IN (SELECT trading_date FROM orders, span WHERE ts BETWEEN first_ts AND last_ts)
  UNION ALL
  SELECT ts_ns, 'market_data', symbol, venue, event_type, side, price, quantity,
    NULL, NULL, NULL, NULL, CAST(venue_order_id AS varchar), CAST(match_id AS varchar), channel, sequence
  FROM market_data, span
  WHERE market AND ts BETWEEN first_ts AND last_ts AND symbol IN (SELECT symbol FROM symbols)), given
WHERE from_unixtime_nanos(ts_ns) >= "from" AND from_unixtime_nanos(ts_ns) < "to"
ORDER BY ts_ns, channel, sequence, event_type, side
