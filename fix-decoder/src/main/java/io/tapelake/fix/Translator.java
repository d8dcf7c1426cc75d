package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns application messages into events. It knows nothing of logs. Not thread-safe. */
final class Translator {
  private static final int[] HEADER = {
    Tags.BEGIN_STRING, Tags.BODY_LENGTH, Tags.MSG_TYPE, Tags.SENDER, Tags.TARGET, Tags.POSS_DUP
  };

  private final DecodeOptions options;
  private final Chains chains;
  private final TradeReports tradeReports = new TradeReports();
  private final Map<Header.Session, String> defaultVersions = new HashMap<>();
  private final List<Event> events = new ArrayList<>();
  private final Fields reused = new Fields();

  Translator(DecodeOptions options, Chains chains) {
    this.options = options;
    this.chains = chains;
  }

  /** Under FIXT, only the logon need say which version follows. */
  void noteSession(Message message, Header header) {
    String version = message.value(Tags.DEFAULT_APPL_VER_ID);
    if (version != null && Codes.VERSION.containsKey(version)) {
      defaultVersions.put(header.session(), Codes.VERSION.get(version));
    }
  }

  /** The message's events, if it has any, which are valid until the next call. */
  List<Event> translate(
      Message message, Header header, long sequence, @Nullable LocalDate day, long fingerprint) {
    EventType type = EventType.of(header.type(), message);
    if (type == null) {
      return List.of();
    }

    List<int[]> entries = Entries.of(message, header.type());
    boolean tradeReport = header.type().equals("AE");
    boolean hasOwnSide = tradeReport && TradeReports.hasOwnSide(message, entries);
    for (int entry = 0; entry < entries.size(); entry++) {
      if (entry == events.size()) {
        events.add(new Event(EventTable.ORDERS));
      }

      Fields fields = reused.refill(message, entries.get(entry), events.get(entry).clear());
      boolean contra = hasOwnSide && !TradeReports.isOwnSide(message, entries.get(entry));
      EventType entryType = contra ? EventType.TRADE_REPORT : type;
      if (sequence >= 0) {
        fields.event().set(Column.SEQUENCE, sequence);
      }

      read(fields, header, entryType);
      if (tradeReport) {
        tradeReports.read(fields, header, entryType);
      }

      link(fields, header, entryType, Objects.requireNonNullElse(day, fallbackDay()), fingerprint);
      fields.finish();
    }

    return events.subList(0, entries.size());
  }

  private LocalDate fallbackDay() {
    return Objects.requireNonNullElse(options.date(), LocalDate.EPOCH);
  }

  private void read(Fields fields, Header header, EventType type) {
    Event event = fields.event();
    event.set(Column.EVENT_TYPE, type.name());
    event.set(Column.MESSAGE_TYPE, header.type());
    event.set(Column.PROTOCOL, protocol(fields, header));
    event.set(Column.SENDER, header.sender());
    event.set(Column.TARGET, header.target());
    for (int tag : HEADER) {
      fields.drop(tag);
    }

    if (header.sequence() >= 0) {
      fields.drop(Tags.MSG_SEQ_NUM);
    }

    if (options.date() != null) {
      event.set(Column.TRADING_DATE, options.date().toEpochDay());
    }

    fields.date(Column.TRADING_DATE, Tags.TRADE_DATE);
    Times.read(fields, header, type);
    Instruments.read(fields);
    Parties.read(fields);
    event.set(Column.VENUE, options.venue());
    if (type.isTrade()) {
      Instruments.venue(fields, Tags.LAST_MKT);
    }

    Instruments.venue(fields, Tags.EX_DESTINATION);
    Instruments.venue(fields, Tags.MARKET_ID);
    readOrder(fields, type);
    readOutcome(fields, type);
  }

  private String protocol(Fields fields, Header header) {
    String begin = Objects.requireNonNull(fields.peek(Tags.BEGIN_STRING));
    if (!begin.startsWith("FIXT")) {
      return begin;
    }

    String stated = Objects.requireNonNullElse(fields.peek(Tags.APPL_VER_ID), "");
    return Codes.VERSION.getOrDefault(
        stated, defaultVersions.getOrDefault(header.session(), begin));
  }

  private static void readOrder(Fields fields, EventType type) {
    Event event = fields.event();
    fields.id(Column.CLIENT_ORDER_ID, Tags.CL_ORD_ID);
    fields.id(Column.CLIENT_ORDER_ID, Tags.BUSINESS_REJECT_REF_ID);
    // A request that names order "0" means it. On a report, that is how CME says "none".
    String previous = fields.peekId(Tags.ORIG_CL_ORD_ID);
    if (Ids.isReal(previous) || ("0".equals(previous) && type.isRequest())) {
      fields.take(Column.PREVIOUS_CLIENT_ORDER_ID, Tags.ORIG_CL_ORD_ID, previous);
    }

    String venueOrderId = fields.peekId(Tags.ORDER_ID);
    if (Ids.isReal(venueOrderId)) {
      fields.take(Column.VENUE_ORDER_ID, Tags.ORDER_ID, venueOrderId);
    }

    requireCode(fields, Column.SIDE, Tags.SIDE, Codes.SIDE);
    requireCode(fields, Column.ORDER_TYPE, Tags.ORD_TYPE, Codes.ORDER_TYPE);
    requireCode(fields, Column.TIME_IN_FORCE, Tags.TIME_IN_FORCE, Codes.TIME_IN_FORCE);
    fields.code(Column.CAPACITY, Tags.ORDER_CAPACITY, Codes.CAPACITY);
    fields.code(Column.CAPACITY, Tags.RULE_80A, Codes.RULE_80A);
    if (!Terms.isUnpriced(event.string(Column.ORDER_TYPE))) {
      fields.decimal(Column.LIMIT_PRICE, Tags.PRICE);
    }

    fields.decimal(Column.STOP_PRICE, Tags.STOP_PX);
    fields.decimal(Column.QUANTITY, Tags.ORDER_QTY);
    fields.decimal(Column.DISPLAYED_QUANTITY, Tags.DISPLAY_QTY);
    fields.decimal(Column.DISPLAYED_QUANTITY, Tags.MAX_FLOOR);
    fields.text(Column.TEXT, Tags.TEXT);
    fields.guess(Column.TEXT, Tags.ENCODED_TEXT);
  }

  private static void readOutcome(Fields fields, EventType type) {
    Event event = fields.event();
    fields.id(Column.EXEC_ID, Tags.SIDE_EXEC_ID);
    fields.id(Column.EXEC_ID, Tags.EXEC_ID);
    fields.id(Column.REF_EXEC_ID, Tags.EXEC_REF_ID);
    fields.id(Column.MATCH_ID, Tags.MATCH_ID);
    fields.guess(Column.MATCH_ID, Tags.TRADE_ID);
    requireCode(fields, Column.ORDER_STATUS, Tags.ORD_STATUS, Codes.ORDER_STATUS);
    fields.decimal(Column.LEAVES_QUANTITY, Tags.LEAVES_QTY);
    fields.decimal(Column.CUMULATIVE_QUANTITY, Tags.CUM_QTY);
    fields.code(Column.REJECT_REASON, Tags.BUSINESS_REJECT_REASON, Codes.BUSINESS_REJECT);
    switch (type) {
      case REJECT -> fields.code(Column.REJECT_REASON, Tags.ORD_REJ_REASON, Codes.ORDER_REJECT);
      case CANCEL_REJECT ->
          fields.code(Column.REJECT_REASON, Tags.CXL_REJ_REASON, Codes.CANCEL_REJECT);
      case CANCEL -> fields.code(Column.CANCEL_REASON, Tags.RESTATEMENT_REASON, Codes.RESTATEMENT);
      default -> {}
    }

    if (type == EventType.STATUS && fields.has(Tags.EXEC_TYPE)) {
      event.flag(Flags.UNKNOWN_CODE);
    } else if ("8".equals(event.string(Column.MESSAGE_TYPE))) {
      fields.drop(Tags.EXEC_TYPE);
      fields.drop(Tags.EXEC_TRANS_TYPE);
    }

    // Other reports can carry a last price and size too, which must not pass for a trade.
    if (type.isTrade()) {
      fields.decimal(Column.LAST_PRICE, Tags.LAST_PX);
      fields.decimal(Column.LAST_QUANTITY, Tags.LAST_QTY);
      fields.code(Column.LIQUIDITY, Tags.LAST_LIQUIDITY, Codes.LIQUIDITY);
      fields.code(Column.LIQUIDITY, Tags.AGGRESSOR, Codes.AGGRESSOR);
    } else if (fields.peekDecimal(Tags.LAST_QTY) == 0 && fields.peekDecimal(Tags.LAST_PX) == 0) {
      fields.drop(Tags.LAST_QTY);
      fields.drop(Tags.LAST_PX);
    }
  }

  private void link(Fields fields, Header header, EventType type, LocalDate day, long fingerprint) {
    Event event = fields.event();
    int clientTag = type.isRequest() ? Tags.ON_BEHALF_OF : Tags.DELIVER_TO;
    Mention mention = Mention.of(event, type, header, fields.peek(clientTag), day, fingerprint);
    Chain chain = chains.resolve(mention, event);
    event.set(Column.ORDER_ID, chain.id());
    event.set(Column.INITIATOR, initiator(fields, mention, chain));
    chain.lendFacts(event);
    List<String> flags = event.strings(Column.FLAGS);
    // A value that could not be read must not be replaced with an older one.
    if (!flags.contains(Flags.BAD_NUMBER)
        && !flags.contains(Decimals.OUT_OF_RANGE)
        && !flags.contains(Flags.UNKNOWN_CODE)) {
      chain.lendTerms(mention, event);
    }

    // These say less than what an earlier message of the order may have said.
    Instruments.venue(fields, Tags.SECURITY_EXCHANGE);
    fields.guess(Column.CLIENT_ID, clientTag);
    fields.guess(Column.TRADER, type.isRequest() ? Tags.SENDER_SUB : Tags.TARGET_SUB);
    if (!event.has(Column.SYMBOL)) {
      event.set(Column.SYMBOL, Instruments.standIn(event));
    }

    if (type == EventType.FILL) {
      markRepeatedFill(mention, chain, event);
    }

    if (lacksEssentials(fields, type)) {
      event.flag(Flags.MISSING_FIELD);
    }

    chains.record(chain, mention, event);
  }

  /**
   * A fill that comes again in a message that the sink cannot know as a resend, or that says more
   * than the first did, is kept as an event that adds no quantity.
   */
  private static void markRepeatedFill(Mention mention, Chain chain, Event event) {
    if (chain.fills.hasFromOtherMessageType(event)) {
      event.set(Column.EVENT_TYPE, EventType.TRADE_REPORT.name());
    } else if (mention.resent() && chain.fills.isNowFinal(event)) {
      event.set(Column.EVENT_TYPE, EventType.STATUS.name());
      event.unset(Column.LAST_PRICE).unset(Column.LAST_QUANTITY);
    } else if (!mention.resent() && chain.fills.has(event)) {
      event.flag(Flags.REPEATED_EXEC_ID);
    }
  }

  private static @Nullable String initiator(Fields fields, Mention mention, Chain chain) {
    return switch (mention.type()) {
      case NEW_REQUEST, REPLACE_REQUEST, CANCEL_REQUEST -> "CLIENT";
      case EXPIRE, DONE_FOR_DAY, RESTATED, SUSPENDED, STOPPED, TRIGGERED -> "VENUE";
      case CANCEL, REPLACE -> {
        if (fields.has(Tags.RESTATEMENT_REASON)) {
          yield "VENUE";
        }

        if (mention.namesPredecessor() || chain.awaits(mention.type())) {
          yield "CLIENT";
        }

        // A drop copy shows no requests, so the lack of one proves nothing there.
        yield chain.showsRequests() ? "VENUE" : null;
      }
      default -> null;
    };
  }

  private static boolean lacksEssentials(Fields fields, EventType type) {
    Event event = fields.event();
    if (!fields.has(Tags.SENDER) || !fields.has(Tags.TARGET) || !event.has(Column.TS_NS)) {
      return true;
    }

    boolean placed = event.has(Column.SYMBOL) && (event.has(Column.SIDE) || fields.has(Tags.SIDE));
    boolean traded = fields.has(Tags.LAST_PX) && fields.has(Tags.LAST_QTY);
    return switch (type) {
      case NEW_REQUEST -> !placed || !event.has(Column.CLIENT_ORDER_ID);
      case FILL -> !placed || !traded || !event.has(Column.EXEC_ID);
      case CORRECTION -> !traded || !event.has(Column.REF_EXEC_ID);
      case BUST -> !event.has(Column.REF_EXEC_ID);
      default -> false;
    };
  }

  private static void requireCode(
      Fields fields, Column column, int tag, Map<String, String> names) {
    if (!fields.code(column, tag, names)) {
      fields.event().flag(Flags.UNKNOWN_CODE);
    }
  }
}
