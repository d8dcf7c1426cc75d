package io.tapelake.events;

import static io.tapelake.events.ColumnType.BOOLEAN;
import static io.tapelake.events.ColumnType.BYTES;
import static io.tapelake.events.ColumnType.DATE;
import static io.tapelake.events.ColumnType.DECIMAL;
import static io.tapelake.events.ColumnType.INT;
import static io.tapelake.events.ColumnType.LIST;
import static io.tapelake.events.ColumnType.LONG;
import static io.tapelake.events.ColumnType.MAP;
import static io.tapelake.events.ColumnType.STRING;
import static io.tapelake.events.ColumnType.TIMESTAMP;

import java.util.Locale;

/**
 * Every column of every {@link EventTable}, declared once. Batches, Iceberg schemas, the Parquet
 * writer and printed output all follow from here.
 *
 * <p>Only names are stored, never ordinals, so constants may be added anywhere.
 */
public enum Column {
  TS(TIMESTAMP, "Event time to the microsecond, for partitioning and people"),
  TS_NS(LONG, "Event time in nanoseconds since the UTC epoch; null when unknown"),
  TRADING_DATE(DATE, "The venue's trading day"),
  VENUE(STRING, "Market identifier code (MIC)"),
  SYMBOL(STRING, "The symbol, spelt the same for every feed"),
  SOURCE_SYMBOL(STRING, "The symbol as the feed spelt it"),
  CURRENCY(STRING, "Currency of the prices as the feed gave it; GBp is pence"),
  CHANNEL(STRING, "The ordered source that carried the message"),
  SEQUENCE(LONG, "The message's number in its channel"),
  MESSAGE_TYPE(STRING, "The protocol's own message type"),
  EVENT_TYPE(STRING, "What happened"),
  SIDE(STRING, "BUY, SELL, SELL_SHORT and so on"),
  QUANTITY(DECIMAL, "The size of the order; in market_data, the size that this event concerns"),
  LEAVES_QUANTITY(DECIMAL, "What is still open after this event"),
  EXTRA(MAP, "The message's fields that have no column"),
  FLAGS(LIST, "What was irregular about the message; empty when nothing was"),
  INGRESS_NS(LONG, "When a gateway or capture saw the message; null when unknown"),
  PUBLISH_NS(LONG, "When the row was handed to Kafka"),
  KAFKA_TOPIC(STRING, "The topic that carried the row"),
  KAFKA_PARTITION(INT, "The partition that carried the row"),
  KAFKA_OFFSET(LONG, "The offset of the batch that carried the row"),

  // market_data
  ORDER_REFERENCE("venue_order_id", LONG, "The venue's order reference; on REPLACE, the new one"),
  PREVIOUS_ORDER_REFERENCE("previous_venue_order_id", LONG, "The order that a REPLACE removes"),
  MATCH_NUMBER("match_id", LONG, "The venue's number for the trade"),
  PRICE(DECIMAL, "The order's price, or the trade's on EXECUTE, TRADE and CROSS"),
  RESTING_PRICE(DECIMAL, "The price of the resting order, when it differs from price"),
  PRINTABLE(BOOLEAN, "On trades, whether the quantity counts toward volume"),
  PARTICIPANT(STRING, "The market participant (MPID), where the feed names one"),
  CROSS_TYPE(STRING, "The auction that a CROSS or IMBALANCE concerns"),
  PAIRED_QUANTITY(DECIMAL, "On IMBALANCE, the size that would match at price"),
  NEAR_PRICE(DECIMAL, "On IMBALANCE, the auction price counting continuous orders too"),
  FAR_PRICE(DECIMAL, "On IMBALANCE, the auction price counting auction orders only"),
  STATUS(STRING, "The state or event that an administrative message announces"),
  STOCK_LOCATE(INT, "The feed's number for the instrument, valid for one day"),
  TRACKING_NUMBER(INT, "The venue's internal tracking number"),

  // orders
  PROTOCOL(STRING, "The protocol and version that carried the message"),
  ORDER_ID(STRING, "One value along a replace chain, unique across senders, venues and days"),
  CLIENT_ORDER_ID(STRING, "The sender's id for this request"),
  PREVIOUS_CLIENT_ORDER_ID(STRING, "The request that this one replaces or cancels"),
  VENUE_ORDER_ID(STRING, "The venue's or broker's id for the order"),
  PARENT_ORDER_ID(STRING, "The order that this one is a slice of"),
  EXEC_ID(STRING, "The id of this report"),
  REF_EXEC_ID(STRING, "The report that a BUST or CORRECTION refers to"),
  MATCH_ID(STRING, "The venue's id for the trade, shared by both sides"),
  ORDER_TYPE(STRING, "LIMIT, MARKET and so on"),
  ORDER_STATUS(STRING, "The order's state after this event"),
  TIME_IN_FORCE(STRING, "DAY, GTC, IOC and so on"),
  LIMIT_PRICE(DECIMAL, "The order's limit; null for a market order"),
  STOP_PRICE(DECIMAL, "The order's trigger price"),
  DISPLAYED_QUANTITY(DECIMAL, "The size shown to the market; 0 for a hidden order"),
  CUMULATIVE_QUANTITY(DECIMAL, "What has been filled so far, as the sender reports it"),
  LAST_PRICE(DECIMAL, "The price of this fill"),
  LAST_QUANTITY(DECIMAL, "The size of this fill"),
  LIQUIDITY(STRING, "Whether the fill ADDED or REMOVED liquidity, or was in an AUCTION"),
  CANCEL_REASON(STRING, "Why the order was cancelled"),
  REJECT_REASON(STRING, "Why the request was refused"),
  INITIATOR(STRING, "Who caused the event: CLIENT or VENUE"),
  ACCEPT_NS(LONG, "When the OMS or venue took the order"),
  SENDING_NS(LONG, "When the sender says it sent the message"),
  SENDER(STRING, "Who sent the message"),
  TARGET(STRING, "Whom the message was sent to"),
  FIRM(STRING, "The executing or entering firm"),
  CLIENT_ID(STRING, "The client"),
  ACCOUNT(STRING, "The account"),
  TRADER(STRING, "The trader"),
  DESK(STRING, "The desk"),
  ALGO_ID(STRING, "The algorithm"),
  CAPACITY(STRING, "AGENCY, PRINCIPAL and so on"),
  ISIN(STRING, "The instrument's ISIN"),
  SECURITY_ID(STRING, "Another id of the instrument, as SCHEME:value"),
  TEXT(STRING, "The message's free text"),
  RAW(BYTES, "The message as received, less passwords"),

  // alerts
  ALERT_ID(STRING, "The same for the same episode, live or replayed"),
  VERSION(INT, "From 1. Each version is complete, and replaces those before it"),
  ALERT_STATUS("status", STRING, "OPEN, or SUPERSEDED once a bust or a replay has undone it"),
  SOURCE(STRING, "LIVE or REPLAY"),
  RULE(STRING, "The rule, such as spoofing"),
  RULE_VERSION(INT, "Rises whenever the rule's logic changes"),
  OWNER(STRING, "The beneficial owner, else the account"),
  COUNTERPARTIES(STRING, "Other owners who took part, as a JSON array"),
  START_NS(LONG, "The time of the episode's first event"),
  END_NS(LONG, "The time of the episode's last event so far"),
  SCORE(INT, "From 0 to 100"),
  OCCURRENCES(INT, "How often the pattern occurred in the episode"),
  SUMMARY(STRING, "What happened, in plain words"),
  MEASUREMENTS(STRING, "Measured values beside their thresholds, as a JSON array"),
  PARAMETERS(STRING, "The rule's thresholds, as a JSON object"),
  REFERENCE_DATA(STRING, "The reference data that was used, as a JSON object"),
  ALERT_EVENTS("events", STRING, "The rows of orders that were involved, as a JSON array"),
  EVENTS_OMITTED(INT, "How many more events were involved"),

  // dead_letters and receipts
  INPUT(STRING, "The file or feed that was being read"),
  POSITION(LONG, "Byte offset in the input, after decompression"),
  REASON(STRING, "Why the bytes could not be read"),
  FIRST_SEQUENCE(LONG, "The lowest sequence number that the row covers"),
  LAST_SEQUENCE(LONG, "The highest sequence number that the row covers"),
  MESSAGES(LONG, "Messages received: the sum of the next five columns"),
  STORED(LONG, "Messages that gave at least one event"),
  DUPLICATES(LONG, "Resent messages whose event was already stored"),
  SESSION_MESSAGES(LONG, "Logons, heartbeats and other session upkeep"),
  OTHER_MESSAGES(LONG, "Readable messages of a kind that is no order or market event"),
  DEAD_LETTERS(LONG, "Messages that could not be read"),
  EVENTS(LONG, "Events that the stored messages gave"),
  FLAGGED(LONG, "Events with at least one flag"),
  MISSING(LONG, "On a gap's row, how many messages had not arrived"),
  DIGEST(LONG, "Wrapping sum of a hash of each event's decoded fields");

  private final String columnName;
  private final ColumnType type;
  private final String description;

  Column(ColumnType type, String description) {
    this.columnName = name().toLowerCase(Locale.ROOT);
    this.type = type;
    this.description = description;
  }

  Column(String columnName, ColumnType type, String description) {
    this.columnName = columnName;
    this.type = type;
    this.description = description;
  }

  public String columnName() {
    return columnName;
  }

  public ColumnType type() {
    return type;
  }

  public String description() {
    return description;
  }

  /** An index into arrays that have a place for every column. It is never stored. */
  @SuppressWarnings("EnumOrdinal")
  int slot() {
    return ordinal();
  }

  /** Whether the value comes from the batch and its Kafka record, rather than from a decoder. */
  public boolean isDerived() {
    return switch (this) {
      case TS, CHANNEL, PUBLISH_NS, KAFKA_TOPIC, KAFKA_PARTITION, KAFKA_OFFSET -> true;
      default -> false;
    };
  }
}
