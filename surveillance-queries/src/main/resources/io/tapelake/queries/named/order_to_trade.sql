-- The order-to-trade ratios of RTS 9, for each owner, symbol and venue on a day.
WITH
  given AS (SELECT
    DATE '2026-03-02' AS date, -- date, required: The trading date.
    true AS per_owner, -- boolean: If false, all of the firm's orders count as one member's.
    200 AS max_by_number, -- number: The venue's maximum.
    10000 AS max_by_volume, -- number: The venue's maximum.
    CAST(NULL AS varchar) AS symbol -- symbol: Only this symbol.
  ),
  -- Each session has its own id for an order, and one may lack an event that another has.
  events AS (
    SELECT * FROM (
      SELECT o.*, id, min(o.order_ids[1]) OVER (PARTITION BY id) AS chain
      FROM distinct_orders o CROSS JOIN given CROSS JOIN UNNEST(o.order_ids) AS ids (id)
      WHERE o.trading_date = given.date AND (given.symbol IS NULL OR o.symbol = given.symbol))
    WHERE id = order_id),
  steps AS (
    SELECT *,
      coalesce(
        lag(leaves_quantity) IGNORE NULLS OVER (
          PARTITION BY chain ORDER BY ts_ns, event_type <> 'NEW', sequence, channel),
        quantity) AS open_before,
      coalesce(initiator, 'CLIENT') <> 'VENUE'
        AND coalesce(cancel_reason, 'USER_REQUESTED') = 'USER_REQUESTED'
        AND (initiator IS NOT NULL OR NOT regexp_like(coalesce(text, ''),
          '(?i)disconnect|connection los|\bkill|\bhalt|self.?(match|trade)|expired')) AS is_own,
      coalesce(leaves_quantity > 0 AND protocol NOT LIKE 'FIX%'
        AND order_status IS DISTINCT FROM 'CANCELED', false) AS is_partial
    FROM events),
  -- A change counts 2. The venue's own changes do not count, except the end of an immediate order.
  weighed AS (
    SELECT *,
      CASE
        WHEN event_type = 'REPLACE' OR (event_type = 'CANCEL' AND is_partial) THEN IF(is_own, 2, 0)
        WHEN event_type IN ('CANCEL', 'EXPIRE') AND time_in_force IN ('IOC', 'FOK') THEN 1
        WHEN event_type = 'CANCEL' THEN IF(is_own, 1, 0)
        ELSE 0
      END AS weight,
      event_type IN ('NEW_REQUEST', 'NEW')
        OR (event_type = 'FILL' AND coalesce(time_in_force, '') NOT IN ('GTC', 'GTD')) AS shows_entry
    FROM steps),
  chains AS (
    SELECT trading_date, symbol, max(venue) AS venue, max(account) AS account,
      IF(bool_or(shows_entry), 1, 0) + sum(weight) AS sent,
      coalesce(min_by(quantity, ts_ns) FILTER (WHERE shows_entry), 0)
        + coalesce(sum(IF(weight > 0, open_before + IF(weight = 2, leaves_quantity, 0))), 0) AS volume
    FROM weighed
    GROUP BY trading_date, symbol, chain),
  counts AS (
    SELECT trading_date, symbol, venue, account, sent, volume, NULL AS filled_order, 0 AS traded
    FROM chains
    UNION ALL
    SELECT trading_date, e.symbol, venue, account, 0, 0, order_id, quantity
    FROM executions e, given
    WHERE trading_date = given.date AND (given.symbol IS NULL OR e.symbol = given.symbol)),
  totals AS (
    SELECT IF(per_owner, IF(a.account_type = 'OMNIBUS', NULL, coalesce(a.owner, c.account))) AS owner,
      c.symbol, venue, sum(sent) AS orders, count(DISTINCT filled_order) AS transactions,
      sum(volume) AS order_volume, sum(traded) AS traded_volume
    FROM counts c CROSS JOIN given
    LEFT JOIN accounts a ON a.account = c.account AND c.trading_date BETWEEN a.valid_from AND a.valid_to
    GROUP BY 1, 2, 3),
  -- RTS 9 does not say what to do without a transaction. One is assumed, of no known size.
  ratios AS (
    SELECT *,
      CAST(orders AS double) / greatest(transactions, 1) - 1 AS by_number,
      CAST(order_volume AS double) / nullif(CAST(traded_volume AS double), 0) - 1 AS by_volume
    FROM totals
    WHERE orders > 0)
SELECT owner, r.symbol, venue, orders, transactions, order_volume, traded_volume,
  CAST(by_number AS decimal(18, 2)) AS by_number, CAST(by_volume AS decimal(24, 2)) AS by_volume,
  by_number > max_by_number OR coalesce(by_volume > max_by_volume, false) AS breach
FROM ratios r, given
ORDER BY breach DESC, r.by_number DESC, owner, r.symbol, venue
