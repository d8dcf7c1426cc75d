package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;

/** Decodes the ITCH messages that are neither orders nor trades. */
final class ItchNotices {
  static final Codes CROSS_TYPES =
      new Codes("OPENING=O", "CLOSING=C", "HALT_OR_IPO=H", "EXTENDED_CLOSE=A", "INTRADAY=I");

  private static final Codes SYSTEM_EVENTS =
      new Codes(
          "START_OF_MESSAGES=O",
          "START_OF_SYSTEM_HOURS=S",
          "START_OF_MARKET_HOURS=Q",
          "END_OF_MARKET_HOURS=M",
          "END_OF_SYSTEM_HOURS=E",
          "END_OF_MESSAGES=C");
  private static final Codes TRADING_STATES =
      new Codes("HALTED=H", "PAUSED=P", "QUOTATION_ONLY=Q", "TRADING=T");
  private static final Codes SHORT_SALE_STATES =
      new Codes("NOT_RESTRICTED=0", "RESTRICTED=1", "STILL_RESTRICTED=2");
  private static final Codes PARTICIPANT_STATES =
      new Codes("ACTIVE=A", "EXCUSED=E", "WITHDRAWN=W", "SUSPENDED=S", "DELETED=D");
  private static final Codes BREACHES = new Codes("LEVEL_1=1", "LEVEL_2=2", "LEVEL_3=3");
  private static final Codes RELEASES = new Codes("ANTICIPATED=A", "CANCELED=C");
  private static final Codes HALT_ACTIONS = new Codes("HALTED=H", "TRADING=T");
  private static final Codes DIRECTIONS =
      new Codes(
          "BUY_IMBALANCE=B",
          "SELL_IMBALANCE=S",
          "NO_IMBALANCE=N",
          "INSUFFICIENT_ORDERS=O",
          "PAUSED=P");
  private static final Codes INTERESTS =
      new Codes("BUY_SIDE=B", "SELL_SIDE=S", "BOTH_SIDES=A", "NONE=N");
  private static final Codes ELIGIBILITIES = new Codes("ELIGIBLE=Y", "NOT_ELIGIBLE=N");

  private final ItchTexts texts;
  private final Event event;
  private final Slice message;

  /** Each call reads what the slice then shows, and fills the event. */
  ItchNotices(ItchTexts texts, Slice message, Event event) {
    this.texts = texts;
    this.event = event;
    this.message = message;
  }

  /** Returns the event type. */
  String decode(int type) {
    return switch (type) {
      case 'S' -> status("SYSTEM_EVENT", SYSTEM_EVENTS, 11);
      case 'R' -> directory();
      case 'H' -> tradingAction();
      case 'Y' -> stock(11).status("SHORT_SALE_RESTRICTION", SHORT_SALE_STATES, 19);
      case 'L' -> participantPosition();
      case 'V' -> circuitBreakerLevels();
      case 'W' -> status("CIRCUIT_BREAKER_BREACH", BREACHES, 11);
      case 'K' ->
          stock(11)
              .number("release_seconds", 19, 4, 0)
              .price(Column.PRICE, 24)
              .status("IPO_QUOTING", RELEASES, 23);
      case 'J' -> auctionCollar();
      case 'h' -> stock(11).word("market_code", 19, 1).status("OPERATIONAL_HALT", HALT_ACTIONS, 20);
      case 'I' -> imbalance();
      case 'N' -> stock(11).status("RETAIL_INTEREST", INTERESTS, 19);
      case 'O' -> priceDiscovery();
      default ->
          throw new IllegalArgumentException(
              "Cannot decode " + Codes.describe(type) + " as a notice");
    };
  }

  private String directory() {
    stock(11)
        .word("market_category", 19, 1)
        .word("financial_status", 20, 1)
        .number("round_lot_size", 21, 4, 0)
        .word("round_lots_only", 25, 1)
        .word("issue_classification", 26, 1)
        .word("issue_subtype", 27, 2)
        .word("authenticity", 29, 1)
        .word("short_sale_threshold", 30, 1)
        .word("ipo_flag", 31, 1)
        .word("luld_tier", 32, 1)
        .word("etp_flag", 33, 1)
        .number("etp_leverage", 34, 4, 0)
        .word("inverse", 38, 1);
    return "DIRECTORY";
  }

  private String tradingAction() {
    stock(11).word("reserved", 20, 1).word("reason", 21, 4);
    return status("TRADING_ACTION", TRADING_STATES, 19);
  }

  private String participantPosition() {
    event.set(Column.PARTICIPANT, texts.word(message, 11, 4));
    stock(15).word("primary_market_maker", 23, 1).word("market_maker_mode", 24, 1);
    return status("PARTICIPANT_POSITION", PARTICIPANT_STATES, 25);
  }

  private String circuitBreakerLevels() {
    number("level_1", 11, 8, 8).number("level_2", 19, 8, 8).number("level_3", 27, 8, 8);
    return "CIRCUIT_BREAKER_LEVELS";
  }

  private String auctionCollar() {
    stock(11)
        .price(Column.PRICE, 19)
        .number("upper_collar", 23, 4, 4)
        .number("lower_collar", 27, 4, 4)
        .number("extensions", 31, 4, 0);
    return "AUCTION_COLLAR";
  }

  private String imbalance() {
    Numbers.setQuantity(event, Column.PAIRED_QUANTITY, message.u64(11));
    Numbers.setQuantity(event, Column.QUANTITY, message.u64(19));
    event.set(Column.SIDE, ItchOrders.SIDES.name(message.u8(27)));
    CROSS_TYPES.set(event, Column.CROSS_TYPE, message.u8(48));
    stock(28)
        .price(Column.FAR_PRICE, 36)
        .price(Column.NEAR_PRICE, 40)
        .price(Column.PRICE, 44)
        .word("price_variation", 49, 1);
    return status("IMBALANCE", DIRECTIONS, 27);
  }

  private String priceDiscovery() {
    stock(11)
        .number("minimum_price", 20, 4, 4)
        .number("maximum_price", 24, 4, 4)
        .price(Column.NEAR_PRICE, 28)
        .number("near_time", 32, 8, 0)
        .number("lower_collar", 40, 4, 4)
        .number("upper_collar", 44, 4, 4);
    return status("PRICE_DISCOVERY", ELIGIBILITIES, 19);
  }

  private String status(String eventType, Codes codes, int at) {
    codes.set(event, Column.STATUS, message.u8(at));
    return eventType;
  }

  private ItchNotices stock(int at) {
    texts.instrument(message, at).describe(event);
    return this;
  }

  private ItchNotices price(Column column, int at) {
    event.set(column, message.u32(at) * Numbers.PRICE_UNIT);
    return this;
  }

  private ItchNotices word(String key, int at, int size) {
    String word = texts.word(message, at, size);
    if (word != null) {
      event.extra(key, word);
    }

    return this;
  }

  private ItchNotices number(String key, int at, int size, int decimals) {
    event.extra(key, Numbers.text(message.unsigned(at, size), decimals));
    return this;
  }
}
