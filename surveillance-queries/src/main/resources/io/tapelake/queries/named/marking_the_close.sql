-- A screen for marking the close: an owner takes much of the last volume one way, and the price follows.
WITH
  given AS (SELECT
    DATE '2026-03-02' AS date, -- date, required: The trading date.
    '16:00' AS close, -- text: The local time of the close. An earlier closing auction replaces it.
    'America/New_York' AS zone, -- text: The zone of that time.
    0.25 AS volume_share, -- number: The owner's least share of the window's volume.
    0.8 AS direction_share, -- number: The least share of its volume that is on one side.
    0.03 AS price_move, -- number: The least move of the price that way.
    CAST(NULL AS varchar) AS symbol -- symbol: Only this symbol.
  ),
  usual AS (
    SELECT *,
      CAST(with_timezone(CAST(CAST(date AS varchar) || ' ' || close AS timestamp(6)), zone)
        AS timestamp(6) with time zone) AS usual_close
    FROM given),
  tape AS (
    SELECT m.* FROM market_data m, usual
    WHERE ts BETWEEN usual_close - INTERVAL '8' HOUR AND usual_close + INTERVAL '1' HOUR
      AND trading_date = date AND (usual.symbol IS NULL OR m.symbol = usual.symbol)
      AND event_type IN ('EXECUTE', 'TRADE', 'CROSS')),
  fills AS (
    SELECT e.*, IF(a.account_type = 'OMNIBUS', NULL, coalesce(a.owner, e.account)) AS owner
    FROM executions e CROSS JOIN given
    LEFT JOIN accounts a ON a.account = e.account AND e.trading_date BETWEEN a.valid_from AND a.valid_to
    WHERE e.trading_date = given.date AND (given.symbol IS NULL OR e.symbol = given.symbol)),
  trades AS (
    SELECT symbol, ts_ns, sequence, price, quantity, true AS is_public, NULL AS owner, NULL AS desk,
      0 AS sign, event_type = 'CROSS' AS is_auction, cross_type LIKE 'CLOS%' AS closes
    FROM tape
    WHERE coalesce(printable, true)
    UNION ALL
    SELECT symbol, ts_ns, sequence, price, quantity, false, owner, desk,
      CASE WHEN side LIKE 'BUY%' THEN 1 WHEN side LIKE 'SELL%' THEN -1 ELSE 0 END,
      liquidity IS NOT DISTINCT FROM 'AUCTION', false
    FROM fills),
  timed AS (
    SELECT t.*,
      -- Without a feed, the firm's own fills stand for the market.
      is_public = bool_or(is_public) OVER (PARTITION BY t.symbol) AS is_market,
      least(
        CAST(to_unixtime(usual_close) AS bigint) * 1000000000,
        coalesce(min(IF(closes, ts_ns)) OVER (PARTITION BY t.symbol), 9223372036854775807)) - ts_ns
        AS before_ns
    FROM trades t, usual),
  windows AS (
    SELECT *,
      sum(IF(is_market AND is_inside, quantity)) OVER whole AS volume,
      max_by(price, IF(is_market AND is_inside, ROW(ts_ns, sequence, price))) OVER whole - coalesce(
        max_by(price, IF(is_market AND NOT is_inside, ROW(ts_ns, sequence, price))) OVER whole,
        min_by(price, IF(is_market AND is_inside, ROW(ts_ns, sequence, price))) OVER whole) AS move
    FROM (
      SELECT *, before_ns <= seconds * BIGINT '1000000000' AS is_inside
      FROM timed CROSS JOIN UNNEST(ARRAY[600, 60, 2]) AS lengths (seconds)
      WHERE before_ns >= 0 AND NOT is_auction)
    WINDOW whole AS (PARTITION BY symbol, seconds)),
  owners AS (
    SELECT owner, symbol, seconds, max(desk) AS desk, max(volume) AS volume, max(move) AS move,
      sum(quantity) AS traded, sum(sign * quantity) AS net
    FROM windows
    WHERE is_inside AND owner IS NOT NULL
    GROUP BY owner, symbol, seconds)
SELECT owner, o.symbol, desk, seconds AS window_seconds, IF(net > 0, 'BUY', 'SELL') AS side, traded, volume,
  CAST(CAST(traded AS double) / CAST(volume AS double) AS decimal(12, 2)) AS share, move
FROM owners o, given
WHERE volume > 0 AND CAST(traded AS double) >= volume_share * CAST(volume AS double)
  AND CAST(traded + abs(net) AS double) / 2 >= direction_share * CAST(traded AS double)
  AND IF(net > 0, move, -move) >= price_move
ORDER BY share DESC, owner, o.symbol, seconds
