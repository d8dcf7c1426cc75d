package io.tapelake.access;

/**
 * What a masked person gets in place of a column's value.
 *
 * <p>A view is masked as well as its tables, since anything could come to have its name. So every
 * mask must leave its own result as it is. Evidence packs record these names.
 */
public enum Mask {
  CLEAR("@"),
  HIDDEN("NULL"),
  PSEUDONYM("PSEUDONYM(@)"),
  PSEUDONYMS("transform(@, item -> PSEUDONYM(item))"),
  /** The rules that match copies of an event must still know a placeholder. */
  CLIENT_ORDER_ID(
      "IF(upper(@) IN ('', '0', '-1', 'NONE', 'NA', 'N/A', '[N/A]', 'NULL', 'UNKNOWN'), @, PSEUDONYM(@))"),
  /** FIX and HTTP channels are named for their senders, and the others by the operator. */
  CHANNEL("IF(regexp_like(@, NAMED), PSEUDONYM(@), @)"),
  CHANNELS("transform(@, item -> IF(regexp_like(item, NAMED), PSEUDONYM(item), item))"),
  /** That of OUCH is the match, the channel and the client's order id, parted by slashes. */
  EXEC_ID("IF(cardinality(split(@, '/')) > 2, PSEUDONYM(@), @)"),
  /** It has five parts, one of which is the execution's id. */
  FILL_ID("IF(cardinality(split(@, '/')) > 6, PSEUDONYM(@), @)"),
  /** HTTP senders may put a sentence where FIX has a code. */
  CODE("IF(regexp_like(@, '\\A[A-Z_]+\\z') OR protocol NOT LIKE 'HTTP%', @)"),
  /** The tags that views, cost analysis and exports read, and that name nobody. */
  TAGS(
      """
      transform_values(
        map_filter(@, (tag, item) -> split_part(tag, '#', 1) IN (
          '12', '13', '18', '110', '126', '137', '138', '139', '167', '378', '423', '432', '479',
          '526', '529', '891', '2362', 'decision_price', 'decoded.desk', 'decoded.symbol',
          'decoded.trader', 'fee', 'min_quantity', 'post_only', 'secondary_venue_order_id')),
        (tag, item) -> IF(starts_with(tag, '526'), PSEUDONYM(item), item))
      """),
  /** These rules name people only as the sentence's subject. Any other sentence is withheld. */
  ALERT_SUMMARY(
      """
      coalesce(
        IF(starts_with(@, UNDONE), UNDONE, '') || PSEUDONYM(owner) || CASE
          WHEN rule = 'prearranged_trade'
            THEN ' and a counterparty' || regexp_extract(@, '(?s).*( entered opposite orders at .*)', 1)
          WHEN rule NOT IN (
            'spoofing', 'layering', 'wash_trade', 'marking_the_close', 'quote_stuffing',
            'momentum_ignition', 'front_running', 'cancel_burst', 'order_to_trade') THEN NULL
          WHEN starts_with(@, UNDONE || owner || ' ') THEN substr(@, length(UNDONE || owner) + 1)
          WHEN starts_with(@, owner || ' ') THEN substr(@, length(owner) + 1)
        END,
        'The explanation is withheld, as it may name a client.')
      """),
  ALERT_COUNTERPARTIES(
      """
      try(json_format(CAST(
        transform(CAST(json_parse(@) AS array(varchar)), item -> PSEUDONYM(item)) AS json)))
      """),
  /** Accounts are in keys such as {@code account.NAME.type}. */
  ALERT_REFERENCE_DATA(
      """
      try(json_format(CAST(
        map_filter(CAST(json_parse(@) AS map(varchar, varchar)), (tag, item) -> strpos(tag, '.') = 0)
        AS json)))
      """),
  ALERT_EVENTS(
      """
      try(json_format(CAST(
        transform(CAST(json_parse(@) AS array(EVENT)), item -> CAST(
          ROW(item[1], IF(regexp_like(item[2], NAMED), PSEUDONYM(item[2]), item[2]), item[3],
            PSEUDONYM(item[4]), item[5])
          AS EVENT))
        AS json)))
      """);

  /** It is in a catalog of its own, so that Trino asks who may call it. */
  public static final String FUNCTION = "tapelake.system.pseudonym";

  private final String template;

  Mask(String template) {
    this.template = template;
  }

  /** Trino SQL over the row's stored values. The column's name must need no escape. */
  public String sql(String column) {
    return template
        .replaceAll("\\s+", " ")
        .strip()
        .replace("PSEUDONYM", FUNCTION)
        .replace("NAMED", "'>|^http/'")
        .replace("UNDONE", "'A bust or correction has undone this alert, which said: '")
        .replace(
            "EVENT",
            "row(ts_ns bigint, channel varchar, sequence bigint, order_id varchar, event_type varchar)")
        .replace("@", '"' + column + '"');
  }
}
