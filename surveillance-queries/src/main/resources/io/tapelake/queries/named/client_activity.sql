-- Every order event of a client, account or beneficial owner in a window.
WITH
  given AS (SELECT
    'CLIENT-1' AS client, -- text, required: A client_id, an account or an owner.
    TIMESTAMP '2026-03-02 15:00:00 UTC' AS "from", -- time, required: The window's start.
    TIMESTAMP '2026-03-02 15:05:00 UTC' AS "to", -- time, required: Its end, which is left out.
    CAST(NULL AS varchar) AS symbol -- symbol: Only this symbol.
  ),
  -- Only a bound of the column's own type prunes partitions.
  span AS (
    SELECT *,
      CAST(date_trunc('second', "from") AS timestamp(6) with time zone) AS first_ts,
      CAST("to" AS timestamp(6) with time zone) AS last_ts
    FROM given)
SELECT from_unixtime_nanos(ts_ns) AS time, o.symbol, venue, event_type, side, limit_price, quantity,
  last_price, last_quantity, leaves_quantity, currency, client_id, o.account,
  IF(a.account_type = 'OMNIBUS', NULL, coalesce(a.owner, o.account, order_account)) AS owner,
  o.trader, o.desk, algo_id, client_order_id, exec_id, ref_exec_id, order_id
FROM (
  -- A request from OUCH names no account, but the drop copy of its order does.
  SELECT o.*,
    max(account) OVER (PARTITION BY order_id) AS order_account,
    max(client_id) OVER (PARTITION BY order_id) AS order_client
  FROM distinct_orders o, given
  WHERE trading_date IN (SELECT trading_date FROM orders, span WHERE ts BETWEEN first_ts AND last_ts)
    AND (given.symbol IS NULL OR o.symbol = given.symbol)) o
CROSS JOIN given
LEFT JOIN accounts a
  ON a.account = coalesce(o.account, order_account) AND trading_date BETWEEN a.valid_from AND a.valid_to
WHERE client IN (coalesce(client_id, order_client), coalesce(o.account, order_account), a.owner)
  AND from_unixtime_nanos(ts_ns) >= "from" AND from_unixtime_nanos(ts_ns) < "to"
ORDER BY ts_ns, channel, sequence, order_id
