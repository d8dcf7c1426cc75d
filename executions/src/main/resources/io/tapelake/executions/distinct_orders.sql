-- Each event of orders once, however many sessions carried it. The rules are CopyEvidence's.
-- Every join and window has trading_date and symbol, so that filters on them reach the scans.
WITH
  marked AS (
${marked}),
  -- An order session, which has the requests, speaks for an event before its drop copy does.
  ranked AS (
    SELECT *,
      coalesce(link, channel, '') AS source,
      concat_ws('|',
        IF(bool_or(event_type LIKE '%REQUEST') OVER (PARTITION BY trading_date, symbol, order_id),
          '0', '1'),
        IF(is_ouch, '0', '1'), channel, lpad(CAST(ts_ns AS varchar), 20, '0'),
        lpad(CAST("sequence" AS varchar), 20, '0'), place) AS preference
    FROM marked),
  keyed AS (
    SELECT ranked.*, join_key
    FROM ranked CROSS JOIN UNNEST(array_distinct(ARRAY[
      exec_key,
      match_key,
      venue_order || '|' || CAST(ts_ns / 1000000000 AS varchar),
      venue_order || '|' || CAST(ts_ns / 1000000000 + 1 AS varchar),
      client_order || '|' || CAST(ts_ns / 1000000000 AS varchar),
      client_order || '|' || CAST(ts_ns / 1000000000 + 1 AS varchar)])) AS keys (join_key)
    WHERE join_key IS NOT NULL),
  -- A comparison with a missing value is null, and neither same nor different.
  pairs AS (
    SELECT DISTINCT a.trading_date, a.symbol,
      a.place AS first_place, a.preference AS first_rank, a.source AS first_source,
      b.place AS copy_place, b.preference AS copy_rank, b.source AS copy_source,
      b.channel, b.order_id, ${copy_columns},
      a.event_type IN ('FILL', 'BUST', 'CORRECTION', 'TRADE_REPORT') AS is_trade,
      a.is_ouch <> b.is_ouch AS mixed,
      a.in_auction OR b.in_auction AS auction,
      coalesce(a.order_id = b.order_id OR a.link = b.link, false) AS same_session,
      coalesce(a.venue = b.venue, false) AS same_venue,
      a.exec_key = b.exec_key AS same_exec,
      coalesce(a.match_key = b.match_key, false) AS same_match,
      coalesce(a.match_key, a.exec_key) = coalesce(b.match_key, b.exec_key) AS same_match_or_exec,
      a.venue_order = b.venue_order AS same_venue_order,
      coalesce(a.venue_order = b.venue_order OR a.client_order = b.client_order, false) AS share_order,
      coalesce(
        a.venue_order <> b.venue_order OR a.client_order <> b.client_order OR a.account <> b.account,
        false) AS orders_differ,
      coalesce(
        a.leaves_quantity <> b.leaves_quantity OR a.quantity <> b.quantity
          OR a.limit_price <> b.limit_price,
        false) AS terms_differ,
      coalesce(a.cumulative_quantity <> b.cumulative_quantity, false) AS totals_differ,
      abs(CAST(a.ts_ns AS decimal(20)) - b.ts_ns) AS apart_ns
    FROM keyed a
    JOIN keyed b
      ON a.trading_date = b.trading_date AND a.symbol = b.symbol AND a.event_type = b.event_type
      AND a.join_key = b.join_key AND a.preference < b.preference
    WHERE NOT coalesce(
      a.direction <> b.direction OR a.venue <> b.venue OR a.match_key <> b.match_key
        OR a.last_price <> b.last_price OR a.last_quantity <> b.last_quantity,
      false)),
  weighed AS (
    SELECT *,
      CASE
        WHEN same_exec AND NOT (same_session AND totals_differ) AND IF(orders_differ,
          same_venue AND apart_ns <= 1000000000
            AND (same_venue_order OR NOT (same_session OR auction)),
          same_venue OR share_order OR apart_ns <= 1000000000) THEN 4
        WHEN same_session OR (NOT mixed AND NOT same_venue_order) THEN 0
        WHEN is_trade AND same_match_or_exec AND IF(mixed,
          share_order OR NOT auction,
          same_match AND IF(orders_differ,
            same_venue AND same_venue_order,
            share_order OR (same_venue AND apart_ns <= 1000000000 AND NOT auction)))
          THEN IF(share_order, 3, 2)
        WHEN share_order AND apart_ns <= 1000000000 AND NOT terms_differ AND (mixed OR (
          NOT orders_differ AND NOT (is_trade AND NOT coalesce(same_exec, true))
            AND (same_venue_order OR apart_ns < 1000000))) THEN 1
        ELSE 0
      END AS evidence
    FROM pairs),
  strongest AS (
    SELECT *,
      max(evidence) OVER (PARTITION BY trading_date, symbol, first_place, copy_source) AS for_first,
      max(evidence) OVER (PARTITION BY trading_date, symbol, copy_place, first_source) AS for_copy
    FROM weighed
    WHERE evidence > 0),
  -- Where two sessions each have several alike, the first goes with the first, and so on.
  numbered AS (
    SELECT *,
      rank() OVER (
        PARTITION BY trading_date, symbol, first_place, copy_source ORDER BY copy_rank) AS copy_number,
      rank() OVER (
        PARTITION BY trading_date, symbol, copy_place, first_source ORDER BY first_rank) AS first_number
    FROM strongest
    WHERE evidence = for_first AND evidence = for_copy),
  copies AS (
    SELECT trading_date, symbol, place, bool_or(is_copy) AS is_copy,
      array_agg(channel) AS channels, array_agg(order_id) AS order_ids, ${borrowed}
    FROM numbered
    CROSS JOIN UNNEST(ARRAY[first_place, copy_place], ARRAY[false, true]) AS ends (place, is_copy)
    WHERE same_session OR copy_number = first_number
    GROUP BY trading_date, symbol, place)
SELECT ${merged},
  array_sort(array_distinct(filter(
    coalesce(c.channels, ARRAY[]) || ARRAY[o.channel], name -> name IS NOT NULL))) AS channels,
  array_sort(array_distinct(filter(
    coalesce(c.order_ids, ARRAY[]) || ARRAY[o.order_id], id -> id IS NOT NULL))) AS order_ids
FROM marked o
LEFT JOIN copies c ON c.trading_date = o.trading_date AND c.symbol = o.symbol AND c.place = o.place
WHERE NOT coalesce(c.is_copy, false)
