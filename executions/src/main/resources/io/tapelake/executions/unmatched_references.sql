-- The busts and corrections that name no stored fill or correction. The rules are References'.
WITH
  marked AS (
${marked}),
  amendments AS (
    SELECT * FROM marked WHERE event_type IN ('BUST', 'CORRECTION')),
  targets AS (
    SELECT marked.*, join_key
    FROM marked CROSS JOIN UNNEST(ARRAY[exec_key, match_key]) AS keys (join_key)
    WHERE event_type = 'FILL' OR (event_type = 'CORRECTION' AND exec_id IS DISTINCT FROM ref_exec_id)),
  pairs AS (
    SELECT a.place,
      coalesce(a.ref_key = t.exec_key, false) AS by_exec,
      t.event_type = 'FILL' AND a.match_key = t.match_key AS by_match,
      coalesce(a.order_id = t.order_id OR a.link = t.link, false) AS same_session,
      a.venue = t.venue AS same_venue,
      a.order_id = t.order_id
        OR (a.venue_order = t.venue_order AND (a.link = t.link OR a.venue = t.venue))
        OR ((a.venue_order = t.venue_order OR a.client_order = t.client_order)
          AND (a.is_ouch <> t.is_ouch OR NOT coalesce(
            a.venue_order <> t.venue_order OR a.client_order <> t.client_order
              OR a.account <> t.account,
            false))) AS same_order,
      a.is_ouch <> t.is_ouch AND a.trading_date = t.trading_date
        AND NOT (a.in_auction OR t.in_auction) AS match_is_enough
    FROM targets t
    JOIN (
      SELECT amendments.*, join_key
      FROM amendments CROSS JOIN UNNEST(ARRAY[ref_key, match_key]) AS keys (join_key)
      WHERE ref_key IS NOT NULL) a
      ON a.join_key = t.join_key AND a.place <> t.place
    WHERE coalesce(
        date_diff('day', t.trading_date, a.trading_date) BETWEEN -1 AND ${reach},
        a.trading_date IS NULL AND t.trading_date IS NULL)
      AND NOT coalesce(a.symbol <> t.symbol OR a.direction <> t.direction, false)
      AND (a.order_id = t.order_id OR coalesce(a.venue = t.venue, true)))
SELECT ${columns}
FROM amendments o
WHERE place NOT IN (
  SELECT place FROM pairs
  WHERE IF(by_exec,
    same_order OR same_session OR same_venue,
    by_match AND NOT same_session AND (same_order OR match_is_enough)))
