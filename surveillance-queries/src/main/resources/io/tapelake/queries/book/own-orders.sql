-- The firm's orders among some of a venue's order references.
-- Parameters: trading date, venue, symbol, and the references with commas between them.
-- An order may be in both OUCH and a drop copy, and only the drop copy names its parties.
SELECT try_cast(venue_order_id AS bigint) AS reference,
       side,
       coalesce(min(order_id) FILTER (WHERE account IS NOT NULL), min(order_id)) AS order_id,
       max_by(account, coalesce(ts_ns, 0)) FILTER (WHERE account IS NOT NULL) AS account,
       max_by(trader, coalesce(ts_ns, 0)) FILTER (WHERE trader IS NOT NULL) AS trader,
       max_by(desk, coalesce(ts_ns, 0)) FILTER (WHERE desk IS NOT NULL) AS desk
FROM orders
WHERE trading_date = CAST(? AS date)
  AND venue = ?
  AND symbol = ?
  AND try_cast(venue_order_id AS bigint) IN (
    SELECT CAST(wanted AS bigint) FROM UNNEST(split(?, ',')) AS given (wanted))
GROUP BY 1, 2
ORDER BY 1, account NULLS LAST, 2
