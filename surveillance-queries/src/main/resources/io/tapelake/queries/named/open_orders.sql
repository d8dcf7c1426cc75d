-- The orders that were working, or awaited an answer, at a time.
WITH
  given AS (SELECT
    TIMESTAMP '2026-03-02 15:00:00 UTC' AS at, -- time, required: Events of this very nanosecond count.
    30 AS days, -- integer: How many days back to look for good-till-cancel orders.
    CAST(NULL AS varchar) AS account, -- text: Only this account.
    CAST(NULL AS varchar) AS symbol -- symbol: Only this symbol.
  ),
  -- Each session has its own id for an order, and one may lack an event that another has.
  events AS (
    SELECT * FROM (
      SELECT o.*, id, min(o.order_ids[1]) OVER (PARTITION BY id) AS chain
      FROM distinct_orders o CROSS JOIN given CROSS JOIN UNNEST(o.order_ids) AS ids (id)
      WHERE o.trading_date BETWEEN date(given.at) - given.days * INTERVAL '1' DAY
          AND date(given.at) + INTERVAL '7' DAY
        AND (given.symbol IS NULL OR o.symbol = given.symbol) AND from_unixtime_nanos(o.ts_ns) <= given.at)
    WHERE id = order_id),
  states AS (
    SELECT *,
      max(trading_date) OVER (PARTITION BY venue) AS venue_date,
      CASE
        WHEN event_type IN ('CANCEL', 'EXPIRE') THEN NOT coalesce(leaves_quantity > 0 AND protocol NOT LIKE 'FIX%'
        AND order_status IS DISTINCT FROM 'CANCELED', false)
        WHEN event_type = 'DONE_FOR_DAY' THEN coalesce(time_in_force, '') NOT IN ('GTC', 'GTD')
        WHEN order_status IN ('FILLED', 'CANCELED', 'EXPIRED', 'REJECTED') THEN true
        ELSE event_type IN ('FILL', 'REPLACE', 'RESTATED')
          AND coalesce(leaves_quantity, quantity - cumulative_quantity, 1) <= 0
      END AS ends,
      -- A request changes nothing until it is answered. A bust may put a quantity back.
      event_type IN ('NEW', 'REPLACE', 'RESTATED', 'FILL', 'CANCEL', 'EXPIRE', 'DONE_FOR_DAY')
        OR coalesce(order_status IN ('FILLED', 'CANCELED', 'EXPIRED', 'REJECTED'), false)
        OR coalesce(event_type IN ('BUST', 'CORRECTION') AND leaves_quantity > 0
          AND order_status IN ('NEW', 'PARTIALLY_FILLED'), false) AS is_answer
    FROM events
    WHERE event_type NOT IN ('REPLACE_REQUEST', 'CANCEL_REQUEST', 'CANCEL_REJECT', 'TRADE_REPORT')),
  latest AS (
    SELECT *,
      row_number() OVER (
        PARTITION BY chain
        ORDER BY is_answer DESC, ts_ns DESC, ends DESC, sequence DESC, channel) AS age,
      min(ts_ns) OVER (PARTITION BY chain) AS entered_ns,
      max(account) OVER (PARTITION BY chain) AS any_account
    FROM states)
SELECT from_unixtime_nanos(entered_ns) AS entered, o.symbol, venue, side, order_type, time_in_force,
  limit_price, quantity,
  IF(event_type = 'DONE_FOR_DAY', quantity - coalesce(cumulative_quantity, 0),
    coalesce(leaves_quantity, quantity - coalesce(cumulative_quantity, 0))) AS open_quantity,
  IF(is_answer, 'WORKING', 'UNCONFIRMED') AS state, event_type AS last_event,
  from_unixtime_nanos(ts_ns) AS last_time, any_account AS account, client_id, trader, desk,
  client_order_id, order_id
FROM latest o, given
WHERE age = 1 AND NOT ends
  AND (is_answer OR event_type IN ('NEW_REQUEST', 'PENDING_NEW'))
  -- A log need not show a day order's end.
  AND (time_in_force IN ('GTC', 'GTD')
    OR (trading_date = venue_date AND ts > given.at - INTERVAL '1' DAY))
  AND (given.account IS NULL OR any_account = given.account)
ORDER BY o.symbol, entered_ns, order_id
