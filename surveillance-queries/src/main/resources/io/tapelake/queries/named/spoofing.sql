-- A screen for spoofing and layering: size shown on one side, a fill on the other, then cancels.
WITH
  given AS (SELECT
    DATE '2026-03-02' AS date, -- date, required: The trading date.
    2 AS size_ratio, -- number: How many times the owner's other side the cancelled size is.
    5 AS median_ratio, -- number: How many times the firm's median order in the symbol it is.
    60 AS age_seconds, -- number: How long before the fill the orders were entered or moved.
    10 AS cancel_seconds, -- number: How soon after the fill they were cancelled.
    CAST(NULL AS varchar) AS symbol -- symbol: Only this symbol.
  ),
  -- Each session has its own id for an order, and one may lack an event that another has.
  events AS (
    SELECT * FROM (
      SELECT o.*, id, min(o.order_ids[1]) OVER (PARTITION BY id) AS chain
      FROM distinct_orders o CROSS JOIN given CROSS JOIN UNNEST(o.order_ids) AS ids (id)
      WHERE o.trading_date = given.date AND (given.symbol IS NULL OR o.symbol = given.symbol))
    WHERE id = order_id),
  chains AS (
    SELECT trading_date, symbol, chain, max(account) AS account, max(side) LIKE 'BUY%' AS buys,
      min(ts_ns) AS entered_ns,
      max(ts_ns) FILTER (WHERE event_type IN ('NEW', 'REPLACE')) AS moved_ns,
      max(ts_ns) FILTER (WHERE event_type IN ('CANCEL', 'EXPIRE', 'DONE_FOR_DAY')
        OR order_status = 'FILLED') AS ended_ns,
      bool_or(event_type = 'CANCEL' AND coalesce(initiator, 'CLIENT') <> 'VENUE'
        AND coalesce(cancel_reason, 'USER_REQUESTED') = 'USER_REQUESTED'
        AND (initiator IS NOT NULL OR NOT regexp_like(coalesce(text, ''),
          '(?i)disconnect|connection los|\bkill|\bhalt|self.?(match|trade)|expired'))) AS is_pulled,
      bool_or(coalesce(time_in_force IN ('IOC', 'FOK'), false)) AS is_immediate,
      max(quantity) AS size,
      max(least(quantity, coalesce(displayed_quantity, quantity))) AS shown,
      coalesce(sum(last_quantity) FILTER (WHERE event_type = 'FILL'), 0) AS filled
    FROM events
    GROUP BY trading_date, symbol, chain),
  sized AS (
    SELECT *, max(IF(2 * place <= total + 1, size)) OVER (PARTITION BY symbol) AS median
    FROM (
      SELECT *, row_number() OVER (PARTITION BY symbol ORDER BY size) AS place,
        count(size) OVER (PARTITION BY symbol) AS total
      FROM chains)),
  resting AS (
    SELECT s.*, IF(a.account_type = 'OMNIBUS', NULL, coalesce(a.owner, s.account)) AS owner
    FROM sized s
    LEFT JOIN accounts a ON a.account = s.account AND s.trading_date BETWEEN a.valid_from AND a.valid_to
    WHERE NOT is_immediate),
  fills AS (
    SELECT e.*, IF(a.account_type = 'OMNIBUS', NULL, coalesce(a.owner, e.account)) AS owner
    FROM executions e CROSS JOIN given
    LEFT JOIN accounts a ON a.account = e.account AND e.trading_date BETWEEN a.valid_from AND a.valid_to
    WHERE e.trading_date = given.date AND (given.symbol IS NULL OR e.symbol = given.symbol)),
  beside AS (
    SELECT f.fill_id, f.owner, f.symbol, f.desk, f.side, f.ts_ns, f.quantity, r.median, r.shown, r.ended_ns,
      r.buys = (f.side LIKE 'BUY%') AS is_same_side,
      r.is_pulled AND r.filled <= r.size / 10 AND f.ts_ns - r.moved_ns <= age_seconds * 1e9
        AND r.ended_ns - f.ts_ns <= cancel_seconds * 1e9 AS is_withdrawn
    FROM fills f CROSS JOIN given
    JOIN resting r
      ON r.owner = f.owner AND r.symbol = f.symbol AND r.entered_ns <= f.ts_ns
      AND coalesce(r.ended_ns >= f.ts_ns - 1000000000, true)),
  baited AS (
    SELECT owner, symbol, max(desk) AS desk, ts_ns, quantity, max(median) AS median,
      count_if(is_withdrawn AND NOT is_same_side) AS cancelled_orders,
      sum(shown) FILTER (WHERE is_withdrawn AND NOT is_same_side) AS cancelled,
      coalesce(sum(shown) FILTER (WHERE is_same_side), 0) AS other_side
    FROM beside
    GROUP BY fill_id, owner, symbol, ts_ns, quantity)
SELECT owner, b.symbol, max(desk) AS desk, from_unixtime_nanos(min(ts_ns)) AS first_fill,
  from_unixtime_nanos(max(ts_ns)) AS last_fill, count(*) AS fills, sum(quantity) AS filled,
  max(cancelled_orders) AS most_orders_cancelled, max(cancelled) AS most_size_cancelled
FROM baited b, given
WHERE cancelled >= size_ratio * greatest(other_side, quantity) AND cancelled >= median_ratio * median
GROUP BY owner, b.symbol
ORDER BY most_size_cancelled DESC, owner, b.symbol
