-- Each row of orders, once, with the reference data now known for its trading date.
-- Loads see to it that a key, an alias or a security id has at most one row for any day.
WITH
  aliases AS (
    SELECT name, symbol, valid_from, valid_to
    FROM instruments CROSS JOIN UNNEST(aliases) AS names (name)),
  ids AS (
    SELECT name, symbol, valid_from, valid_to
    FROM instruments CROSS JOIN UNNEST(security_ids) AS names (name)),
  isins AS (
    SELECT isin, array_agg(
      CAST(ROW(symbol, valid_from, valid_to) AS ROW(symbol varchar, valid_from date, valid_to date))
    ) AS holders
    FROM instruments
    WHERE isin IS NOT NULL
    GROUP BY isin),
  decoded AS (
    SELECT *,
      coalesce(trading_date, DATE '9999-12-31') AS known_on,
      nullif(coalesce(element_at(extra, 'decoded.symbol'), symbol), '') AS decoded_symbol,
      nullif(coalesce(element_at(extra, 'decoded.trader'), trader), '') AS decoded_trader,
      nullif(coalesce(element_at(extra, 'decoded.desk'), desk), '') AS decoded_desk
    FROM orders),
  named AS (
    SELECT o.*,
      coalesce(
        venue_id.symbol,
        any_id.symbol,
        IF(
          cardinality(filter(isins.holders, h -> o.known_on BETWEEN h.valid_from AND h.valid_to)) = 1,
          element_at(filter(isins.holders, h -> o.known_on BETWEEN h.valid_from AND h.valid_to), 1).symbol),
        venue_alias.symbol,
        any_alias.symbol,
        o.decoded_symbol) AS known_symbol
    FROM decoded o
    LEFT JOIN ids venue_id
      ON venue_id.name = o.security_id || '@' || o.venue
      AND o.known_on BETWEEN venue_id.valid_from AND venue_id.valid_to
    LEFT JOIN ids any_id
      ON any_id.name = o.security_id
      AND o.known_on BETWEEN any_id.valid_from AND any_id.valid_to
    LEFT JOIN isins ON isins.isin = o.isin
    LEFT JOIN aliases venue_alias
      ON venue_alias.name = o.decoded_symbol || '@' || o.venue
      AND o.known_on BETWEEN venue_alias.valid_from AND venue_alias.valid_to
    LEFT JOIN aliases any_alias
      ON any_alias.name = o.decoded_symbol
      AND o.known_on BETWEEN any_alias.valid_from AND any_alias.valid_to)
SELECT
  ${columns},
  IF(a.account_type = 'OMNIBUS', NULL, coalesce(a.owner, o.account)) AS owner,
  a.account_type,
  o.symbol AS stored_symbol,
  i.currency AS instrument_currency,
  i.tick_size,
  i.multiplier,
  i.price_scale
FROM named o
LEFT JOIN accounts a
  ON a.account = o.account AND o.known_on BETWEEN a.valid_from AND a.valid_to
LEFT JOIN instruments i
  ON i.symbol = o.known_symbol AND o.known_on BETWEEN i.valid_from AND i.valid_to
