WITH market AS (
  SELECT
    symbol,
    count(*) AS messages,
    sum(quantity) FILTER (WHERE printable) AS volume,
    sum(price * quantity) FILTER (WHERE printable) AS turnover
  FROM market_data
  WHERE venue = 'DEMO' AND symbol IS NOT NULL
  GROUP BY symbol
),
firm AS (
  SELECT
    symbol,
    count(DISTINCT order_id) AS orders,
    count_if(event_type = 'FILL') AS fills,
    count_if(event_type = 'BUST') AS busts
  FROM orders
  WHERE venue = 'DEMO'
  GROUP BY symbol
)
SELECT
  symbol,
  messages,
  volume,
  CAST(CAST(turnover AS decimal(24, 4)) / CAST(volume AS bigint) AS decimal(12, 4)) AS vwap,
  coalesce(orders, 0) AS firm_orders,
  coalesce(fills, 0) AS firm_fills,
  coalesce(busts, 0) AS firm_busts
FROM market LEFT JOIN firm USING (symbol)
ORDER BY messages DESC
