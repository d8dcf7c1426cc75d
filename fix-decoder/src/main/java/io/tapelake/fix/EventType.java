package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of {@code event_type}, and which messages give them. */
enum EventType {
  NEW_REQUEST,
  REPLACE_REQUEST,
  CANCEL_REQUEST,
  PENDING_NEW,
  PENDING_REPLACE,
  PENDING_CANCEL,
  NEW,
  REPLACE,
  CANCEL,
  REJECT,
  CANCEL_REJECT,
  EXPIRE,
  DONE_FOR_DAY,
  STOPPED,
  SUSPENDED,
  CALCULATED,
  RESTATED,
  TRIGGERED,
  CLEARING_HOLD,
  CLEARING_RELEASE,
  FILL,
  BUST,
  CORRECTION,
  /** Tells of a trade, but adds no quantity. */
  TRADE_REPORT,
  /** A report that gives the order's state and no known event. */
  STATUS;

  static EventType of(Event event) {
    return valueOf(Objects.requireNonNull(event.string(Column.EVENT_TYPE)));
  }

  /** What the message says happened, or null if it is no event of an order. */
  static @Nullable EventType of(String messageType, Message message) {
    return switch (messageType) {
      case "D", "AB", "E", "s" -> NEW_REQUEST;
      case "G", "AC", "t" -> REPLACE_REQUEST;
      case "F", "u" -> CANCEL_REQUEST;
      case "8" -> ofExecutionReport(message);
      case "9" -> CANCEL_REJECT;
      case "j" -> ofBusinessReject(message);
      case "AE" -> ofTradeReport(message);
      default -> null;
    };
  }

  boolean isRequest() {
    return this == NEW_REQUEST || this == REPLACE_REQUEST || this == CANCEL_REQUEST;
  }

  boolean isTrade() {
    return this == FILL || this == BUST || this == CORRECTION || this == TRADE_REPORT;
  }

  /** Whether it can be the first that a session says of an order. */
  boolean opens() {
    return this == NEW_REQUEST || this == PENDING_NEW || this == NEW || this == REJECT;
  }

  /** Whether it can concern an order that finished on an earlier day. */
  boolean looksBack() {
    return switch (this) {
      case BUST, CORRECTION, TRADE_REPORT, CLEARING_HOLD, CLEARING_RELEASE, CALCULATED -> true;
      case CANCEL_REQUEST, REPLACE_REQUEST, CANCEL_REJECT -> true;
      default -> false;
    };
  }

  /** Whether its price and size are those in force, and not ones that were only asked for. */
  boolean statesTerms() {
    return switch (this) {
      case NEW_REQUEST, PENDING_NEW, NEW, REPLACE, RESTATED -> true;
      default -> false;
    };
  }

  // Tag 20 comes first whatever the version: a bust can otherwise look like a new order or a fill.
  private static @Nullable EventType ofExecutionReport(Message message) {
    return switch (code(message, Tags.EXEC_TRANS_TYPE)) {
      case "1" -> BUST;
      case "2" -> CORRECTION;
      case "3" -> null;
      default -> {
        String execType = code(message, Tags.EXEC_TYPE);
        yield execType.isEmpty() ? ofOrderStatus(message) : ofExecType(execType);
      }
    };
  }

  // FIX 4.0 has no ExecType. A fill can come while the order's state is a pending one.
  private static @Nullable EventType ofOrderStatus(Message message) {
    String status = code(message, Tags.ORD_STATUS);
    int field = message.find(Tags.LAST_QTY);
    boolean traded =
        field >= 0
            && Values.decimal(message.bytes(), message.valueStart(field), message.valueEnd(field))
                > 0;
    return switch (status) {
      case "1", "2", "" -> traded ? FILL : STATUS;
      case "6", "E" -> traded ? FILL : ofExecType(status);
      case "0", "3", "4", "5", "7", "8", "9", "A", "B", "C" -> ofExecType(status);
      default -> STATUS;
    };
  }

  private static @Nullable EventType ofExecType(String execType) {
    return switch (execType) {
      case "0" -> NEW;
      case "1", "2", "F" -> FILL;
      case "3" -> DONE_FOR_DAY;
      case "4" -> CANCEL;
      case "5" -> REPLACE;
      case "6" -> PENDING_CANCEL;
      case "7" -> STOPPED;
      case "8" -> REJECT;
      case "9" -> SUSPENDED;
      case "A" -> PENDING_NEW;
      case "B" -> CALCULATED;
      case "C" -> EXPIRE;
      case "D" -> RESTATED;
      case "E" -> PENDING_REPLACE;
      case "G" -> CORRECTION;
      case "H" -> BUST;
      case "I" -> null;
      case "J" -> CLEARING_HOLD;
      case "K" -> CLEARING_RELEASE;
      case "L" -> TRIGGERED;
      default -> STATUS;
    };
  }

  private static @Nullable EventType ofBusinessReject(Message message) {
    if (message.value(Tags.BUSINESS_REJECT_REF_ID) == null) {
      return null;
    }

    return switch (code(message, Tags.REF_MSG_TYPE)) {
      case "D", "AB" -> REJECT;
      case "F", "G", "AC" -> CANCEL_REJECT;
      default -> null;
    };
  }

  private static EventType ofTradeReport(Message message) {
    String transaction = code(message, Tags.TRADE_REPORT_TRANS_TYPE);
    String report = code(message, Tags.TRADE_REPORT_TYPE);
    String execType = code(message, Tags.EXEC_TYPE);
    // Alleged or declined. FIX 4.3 spells the transaction types N, C and R.
    if (isOneOf(report, "13") || report.length() > 1 || isOneOf(execType, "8I")) {
      return TRADE_REPORT;
    }

    if (isOneOf(transaction, "145C") || isOneOf(report, "67") || isOneOf(execType, "4H")) {
      return BUST;
    }

    if (isOneOf(transaction, "2R") || isOneOf(report, "45") || isOneOf(execType, "5G")) {
      return CORRECTION;
    }

    boolean isNew = transaction.isEmpty() || isOneOf(transaction, "0N");
    return isNew && !isOneOf(report, "89") && !isOneOf(execType, "JK") ? FILL : TRADE_REPORT;
  }

  private static boolean isOneOf(String code, String codes) {
    return code.length() == 1 && codes.contains(code);
  }

  private static String code(Message message, int tag) {
    return Objects.requireNonNullElse(message.value(tag), "");
  }
}
