package io.tapelake.events;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The append-only tables, whose rows all arrive through Kafka. */
@SuppressWarnings("ImmutableEnumChecker") // The collections never change after construction.
public enum EventTable {
  /** One row for each message of an exchange's public feed. */
  MARKET_DATA(
      Column.TS,
      Column.TS_NS,
      Column.TRADING_DATE,
      Column.VENUE,
      Column.SYMBOL,
      Column.EVENT_TYPE,
      Column.SIDE,
      Column.PRICE,
      Column.QUANTITY,
      Column.LEAVES_QUANTITY,
      Column.ORDER_REFERENCE,
      Column.PREVIOUS_ORDER_REFERENCE,
      Column.MATCH_NUMBER,
      Column.RESTING_PRICE,
      Column.PRINTABLE,
      Column.PARTICIPANT,
      Column.CROSS_TYPE,
      Column.PAIRED_QUANTITY,
      Column.NEAR_PRICE,
      Column.FAR_PRICE,
      Column.STATUS,
      Column.CURRENCY,
      Column.SOURCE_SYMBOL,
      Column.MESSAGE_TYPE,
      Column.STOCK_LOCATE,
      Column.TRACKING_NUMBER,
      Column.EXTRA,
      Column.FLAGS,
      Column.CHANNEL,
      Column.SEQUENCE,
      Column.INGRESS_NS,
      Column.PUBLISH_NS,
      Column.KAFKA_TOPIC,
      Column.KAFKA_PARTITION,
      Column.KAFKA_OFFSET),
  /** One row for each event of an attributed order. */
  ORDERS(
      Column.TS,
      Column.TS_NS,
      Column.TRADING_DATE,
      Column.VENUE,
      Column.SYMBOL,
      Column.EVENT_TYPE,
      Column.ORDER_ID,
      Column.SIDE,
      Column.ORDER_TYPE,
      Column.TIME_IN_FORCE,
      Column.LIMIT_PRICE,
      Column.STOP_PRICE,
      Column.QUANTITY,
      Column.DISPLAYED_QUANTITY,
      Column.LEAVES_QUANTITY,
      Column.CUMULATIVE_QUANTITY,
      Column.LAST_PRICE,
      Column.LAST_QUANTITY,
      Column.CURRENCY,
      Column.ORDER_STATUS,
      Column.CLIENT_ORDER_ID,
      Column.PREVIOUS_CLIENT_ORDER_ID,
      Column.VENUE_ORDER_ID,
      Column.PARENT_ORDER_ID,
      Column.EXEC_ID,
      Column.REF_EXEC_ID,
      Column.MATCH_ID,
      Column.LIQUIDITY,
      Column.CANCEL_REASON,
      Column.REJECT_REASON,
      Column.INITIATOR,
      Column.FIRM,
      Column.CLIENT_ID,
      Column.ACCOUNT,
      Column.TRADER,
      Column.DESK,
      Column.ALGO_ID,
      Column.CAPACITY,
      Column.SOURCE_SYMBOL,
      Column.ISIN,
      Column.SECURITY_ID,
      Column.TEXT,
      Column.PROTOCOL,
      Column.MESSAGE_TYPE,
      Column.SENDER,
      Column.TARGET,
      Column.EXTRA,
      Column.RAW,
      Column.FLAGS,
      Column.CHANNEL,
      Column.SEQUENCE,
      Column.ACCEPT_NS,
      Column.SENDING_NS,
      Column.INGRESS_NS,
      Column.PUBLISH_NS,
      Column.KAFKA_TOPIC,
      Column.KAFKA_PARTITION,
      Column.KAFKA_OFFSET),
  /** One row for each piece of input that could not be read. */
  DEAD_LETTERS(
      Column.CHANNEL,
      Column.TRADING_DATE,
      Column.INPUT,
      Column.POSITION,
      Column.SEQUENCE,
      Column.REASON,
      Column.RAW,
      Column.PUBLISH_NS,
      Column.KAFKA_TOPIC,
      Column.KAFKA_PARTITION,
      Column.KAFKA_OFFSET),
  /** One row for each range of a channel, counted as it was decoded, and one for each gap. */
  RECEIPTS(
      Column.CHANNEL,
      Column.TRADING_DATE,
      Column.INPUT,
      Column.FIRST_SEQUENCE,
      Column.LAST_SEQUENCE,
      Column.MESSAGES,
      Column.STORED,
      Column.DUPLICATES,
      Column.SESSION_MESSAGES,
      Column.OTHER_MESSAGES,
      Column.DEAD_LETTERS,
      Column.EVENTS,
      Column.FLAGGED,
      Column.MISSING,
      Column.DIGEST,
      Column.PUBLISH_NS,
      Column.KAFKA_TOPIC,
      Column.KAFKA_PARTITION,
      Column.KAFKA_OFFSET),

  /** One row for each version of an alert. Its time is when that version was settled. */
  ALERTS(
      Column.TS,
      Column.TS_NS,
      Column.TRADING_DATE,
      Column.ALERT_ID,
      Column.VERSION,
      Column.ALERT_STATUS,
      Column.SOURCE,
      Column.RULE,
      Column.SCORE,
      Column.OWNER,
      Column.DESK,
      Column.SYMBOL,
      Column.SUMMARY,
      Column.START_NS,
      Column.END_NS,
      Column.OCCURRENCES,
      Column.COUNTERPARTIES,
      Column.MEASUREMENTS,
      Column.RULE_VERSION,
      Column.PARAMETERS,
      Column.REFERENCE_DATA,
      Column.ALERT_EVENTS,
      Column.EVENTS_OMITTED,
      Column.CHANNEL,
      Column.PUBLISH_NS,
      Column.KAFKA_TOPIC,
      Column.KAFKA_PARTITION,
      Column.KAFKA_OFFSET);

  private final String tableName = name().toLowerCase(Locale.ROOT);
  private final List<Column> columns;
  private final Set<Column> members;
  private final Map<String, Column> byName = new HashMap<>();

  EventTable(Column... columns) {
    this.columns = List.of(columns);
    this.members = EnumSet.copyOf(this.columns);
    for (Column column : columns) {
      byName.put(column.columnName(), column);
    }
  }

  public String tableName() {
    return tableName;
  }

  /** The columns, in the order of a new table. */
  public List<Column> columns() {
    return columns;
  }

  public boolean has(Column column) {
    return members.contains(column);
  }

  public @Nullable Column column(String name) {
    return byName.get(name);
  }
}
