SELECT rule, alerts, alert_id, score, owner, symbol, summary
FROM (
  SELECT *,
    count(*) OVER (PARTITION BY rule) AS alerts,
    row_number() OVER (PARTITION BY rule ORDER BY score DESC, alert_id) AS place
  FROM current_alerts
  WHERE trading_date = DATE '2026-03-02' AND status = 'OPEN')
WHERE place = 1
ORDER BY score DESC, rule
