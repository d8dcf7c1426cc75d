-- Every event of one order, along its replace chain and over every session that saw it.
WITH
  given AS (SELECT
    'A-1' AS id, -- text, required: An order_id, client_order_id or venue_order_id.
    DATE '2026-03-02' AS date, -- date, required: A trading date on which an event has that id.
    30 AS days, -- integer: How many days before and after to follow the order.
    CAST(NULL AS varchar) AS symbol -- symbol: The order's symbol, which spares comparing all others.
  ),
  named AS (
    SELECT DISTINCT order_id, orders.symbol FROM orders, given
    WHERE trading_date = date AND id IN (order_id, client_order_id, venue_order_id)),
  near AS (
    SELECT o.* FROM distinct_orders o, given
    WHERE trading_date BETWEEN date - days * INTERVAL '1' DAY AND date + days * INTERVAL '1' DAY
      AND (given.symbol IS NULL OR o.symbol = given.symbol)
      AND o.symbol IN (SELECT symbol FROM named)),
  -- Each session has its own id for the order, and one may lack an event that another has.
  linked AS (
    SELECT *, bool_or(arrays_overlap(order_ids, wanted)) OVER (PARTITION BY id) AS is_wanted
    FROM near
    CROSS JOIN (SELECT array_agg(order_id) AS wanted FROM named)
    CROSS JOIN UNNEST(order_ids) AS ids (id)),
  events AS (
    SELECT ts_ns, event_type, order_status, symbol, venue, side, limit_price, quantity, last_price,
      last_quantity, leaves_quantity, coalesce(cancel_reason, reject_reason) AS reason, initiator,
      client_order_id, venue_order_id, exec_id, ref_exec_id, account, desk, text, order_id, channels,
      channel, sequence
    FROM linked
    WHERE is_wanted AND id = order_id
    UNION ALL
    -- Events with no symbol have no copies.
    SELECT ts_ns, event_type, order_status, orders.symbol, venue, side, limit_price, quantity, last_price,
      last_quantity, leaves_quantity, coalesce(cancel_reason, reject_reason), initiator,
      client_order_id, venue_order_id, exec_id, ref_exec_id, account, desk, text, order_id,
      ARRAY[channel], channel, sequence
    FROM orders, given
    WHERE trading_date BETWEEN date - days * INTERVAL '1' DAY AND date + days * INTERVAL '1' DAY
      AND orders.symbol IS NULL AND order_id IN (SELECT order_id FROM named))
SELECT from_unixtime_nanos(ts_ns) AS time, event_type, order_status, symbol, venue, side, limit_price,
  quantity, last_price, last_quantity, leaves_quantity, reason, initiator, client_order_id,
  venue_order_id, exec_id, ref_exec_id, account, desk, text, order_id, channels
FROM events
ORDER BY ts_ns, event_type NOT LIKE '%REQUEST', sequence, channel, order_id
