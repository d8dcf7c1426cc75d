-- Orders, with ids cleared of placeholders and what else the rules compare.
SELECT ${columns},
  IF(upper(exec_id) NOT IN ('', '0', '-1', 'NONE', 'NA', 'N/A', '[N/A]', 'NULL', 'UNKNOWN'),
    exec_id) AS exec_key,
  IF(upper(ref_exec_id) NOT IN ('', '0', '-1', 'NONE', 'NA', 'N/A', '[N/A]', 'NULL', 'UNKNOWN'),
    ref_exec_id) AS ref_key,
  IF(upper(match_id) NOT IN ('', '0', '-1', 'NONE', 'NA', 'N/A', '[N/A]', 'NULL', 'UNKNOWN'),
    match_id) AS match_key,
  IF(upper(venue_order_id) NOT IN ('', '0', '-1', 'NONE', 'NA', 'N/A', '[N/A]', 'NULL', 'UNKNOWN'),
    venue_order_id) AS venue_order,
  IF(upper(client_order_id) NOT IN ('', '0', '-1', 'NONE', 'NA', 'N/A', '[N/A]', 'NULL', 'UNKNOWN'),
    client_order_id) AS client_order,
  CASE WHEN side LIKE 'BUY%' THEN 'BUY' WHEN side LIKE 'SELL%' THEN 'SELL' ELSE side END AS direction,
  coalesce(protocol LIKE 'OUCH%', false) AS is_ouch,
  coalesce(liquidity = 'AUCTION', false) AS in_auction,
  sender || '>' || coalesce(target, '') AS link,
  concat_ws('|', kafka_topic, CAST(kafka_partition AS varchar), CAST(kafka_offset AS varchar),
    CAST("sequence" AS varchar), CAST(ts_ns AS varchar), event_type, order_id, exec_id, side) AS place
FROM orders o
