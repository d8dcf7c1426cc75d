-- A screen for wash trades: matches, outside auctions, whose two sides have one owner.
WITH
  given AS (SELECT
    DATE '2026-03-02' AS date, -- date, required: The trading date.
    CAST(NULL AS varchar) AS symbol -- symbol: Only this symbol.
  ),
  fills AS (
    SELECT e.*, IF(a.account_type = 'OMNIBUS', NULL, coalesce(a.owner, e.account)) AS owner
    FROM executions e CROSS JOIN given
    LEFT JOIN accounts a ON a.account = e.account AND e.trading_date BETWEEN a.valid_from AND a.valid_to
    WHERE e.trading_date = given.date AND (given.symbol IS NULL OR e.symbol = given.symbol)),
  matches AS (
    SELECT owner, symbol, venue, min(ts_ns) AS ts_ns, max(quantity) AS quantity, max(desk) AS desk,
      CASE
        WHEN (count(trader) = count(*) AND min(trader) = max(trader))
          OR (count(algo_id) = count(*) AND min(algo_id) = max(algo_id)) THEN 'SAME_TRADER'
        WHEN min(desk) <> max(desk) THEN 'OTHER_DESKS'
        ELSE 'SAME_OR_UNKNOWN_DESK'
      END AS relation
    FROM fills
    WHERE owner IS NOT NULL AND liquidity IS DISTINCT FROM 'AUCTION'
    -- Without a match id, the two sides must agree to the nanosecond.
    GROUP BY owner, symbol, venue, price, quantity,
      IF(upper(match_id) NOT IN ('', '0', '-1', 'NONE', 'NA', 'N/A', '[N/A]', 'NULL', 'UNKNOWN'),
        match_id, '@' || CAST(ts_ns AS varchar))
    HAVING bool_or(side LIKE 'BUY%') AND bool_or(side LIKE 'SELL%'))
SELECT owner, symbol, venue, relation, max(desk) AS desk, from_unixtime_nanos(min(ts_ns)) AS first_trade,
  from_unixtime_nanos(max(ts_ns)) AS last_trade, count(*) AS trades, sum(quantity) AS quantity
FROM matches
GROUP BY owner, symbol, venue, relation
ORDER BY quantity DESC, owner, symbol, venue, relation
