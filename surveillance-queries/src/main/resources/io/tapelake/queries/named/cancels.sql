-- The cancels and expiries in a window, with who caused each and why.
WITH
  given AS (SELECT
    TIMESTAMP '2026-03-02 15:00:00 UTC' AS "from", -- time, required: The window's start.
    TIMESTAMP '2026-03-02 15:05:00 UTC' AS "to", -- time, required: Its end, which is left out.
    CAST(NULL AS varchar) AS account, -- text: Only this account.
    CAST(NULL AS varchar) AS symbol -- symbol: Only this symbol.
  ),
  -- Only a bound of the column's own type prunes partitions.
  span AS (
    SELECT *,
      CAST(date_trunc('second', "from") AS timestamp(6) with time zone) AS first_ts,
      CAST("to" AS timestamp(6) with time zone) AS last_ts
    FROM given)
SELECT from_unixtime_nanos(ts_ns) AS time, o.symbol, venue, event_type, side, limit_price, quantity,
  leaves_quantity, initiator,
  coalesce(cancel_reason, CASE
    WHEN event_type = 'EXPIRE' THEN 'EXPIRED'
    WHEN initiator = 'CLIENT' THEN 'USER_REQUESTED'
    WHEN time_in_force IN ('IOC', 'FOK') THEN 'IMMEDIATE_OR_CANCEL'
    ELSE 'NOT_STATED'
  END) AS reason,
  text, o.account, client_id, trader, desk, client_order_id, order_id
FROM distinct_orders o, given
WHERE event_type IN ('CANCEL', 'EXPIRE')
  AND trading_date IN (SELECT trading_date FROM orders, span WHERE ts BETWEEN first_ts AND last_ts)
  AND from_unixtime_nanos(ts_ns) >= "from" AND from_unixtime_nanos(ts_ns) < "to"
  AND (given.symbol IS NULL OR o.symbol = given.symbol)
  AND (given.account IS NULL OR o.account = given.account)
ORDER BY ts_ns, channel, sequence, order_id
