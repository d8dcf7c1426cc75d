package io.tapelake.events;

import static io.tapelake.events.Column.ACCOUNT;
import static io.tapelake.events.Column.CLIENT_ORDER_ID;
import static io.tapelake.events.Column.CUMULATIVE_QUANTITY;
import static io.tapelake.events.Column.EVENT_TYPE;
import static io.tapelake.events.Column.EXEC_ID;
import static io.tapelake.events.Column.LAST_PRICE;
import static io.tapelake.events.Column.LAST_QUANTITY;
import static io.tapelake.events.Column.LEAVES_QUANTITY;
import static io.tapelake.events.Column.LIMIT_PRICE;
import static io.tapelake.events.Column.MATCH_ID;
import static io.tapelake.events.Column.QUANTITY;
import static io.tapelake.events.Column.SIDE;
import static io.tapelake.events.Column.SYMBOL;
import static io.tapelake.events.Column.TRADING_DATE;
import static io.tapelake.events.Column.TS_NS;
import static io.tapelake.events.Column.VENUE;
import static io.tapelake.events.Column.VENUE_ORDER_ID;

import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The rules by which two events are copies. The view {@code distinct_orders} states them again in
 * SQL, and stored {@code executions} depend on them, so change all three together.
 */
final class CopyEvidence {
  static final int NONE = 0;
  static final int BY_TIME = 1;
  static final int BY_MATCH = 2;
  static final int BY_MATCH_AND_ORDER = 3;
  static final int BY_EXEC_ID = 4;

  static final long CLOSE_NS = 1_000_000_000;

  // One copy may cut the time to milliseconds.
  private static final long SAME_TIME_NS = 999_999;
  private static final Set<String> TRADES = Set.of("FILL", "BUST", "CORRECTION", "TRADE_REPORT");

  private CopyEvidence() {}

  /** How strongly the two are shown to be copies. The same either way round. */
  static int of(Event left, Event right) {
    EventPair pair = new EventPair(left, right);
    if (!agree(pair)) {
      return NONE;
    }

    if (byExecId(pair)) {
      return BY_EXEC_ID;
    }

    if (pair.sameSession() || (!pair.isMixed() && pair.differ(VENUE_ORDER_ID))) {
      return NONE;
    }

    if (byMatch(pair)) {
      return pair.shareOrderId() ? BY_MATCH_AND_ORDER : BY_MATCH;
    }

    return byTime(pair) ? BY_TIME : NONE;
  }

  /** Whether nothing shows any of these to be another event than any of those. */
  static boolean canJoin(List<Event> these, List<Event> those) {
    for (Event left : these) {
      for (Event right : those) {
        EventPair pair = new EventPair(left, right);
        boolean isPossible =
            agree(pair) && !pair.sameSession() && (pair.isMixed() || !ordersDiffer(pair));
        if (!isPossible && of(left, right) == NONE) {
          return false;
        }
      }
    }

    return true;
  }

  static boolean isTrade(Event event) {
    return TRADES.contains(Objects.requireNonNullElse(event.string(EVENT_TYPE), ""));
  }

  private static boolean agree(EventPair pair) {
    return pair.same(EVENT_TYPE)
        && pair.same(SYMBOL)
        && !pair.differ(SIDE)
        && !pair.differ(VENUE)
        && !pair.differ(MATCH_ID)
        && !pair.differ(LAST_PRICE)
        && !pair.differ(LAST_QUANTITY)
        // A copy with no venue may have been dated by another calendar.
        && (pair.same(TRADING_DATE) || (pair.within(TRADING_DATE, 1) && isClose(pair)));
  }

  // Unrelated brokers give the same ExecIDs, so one is never enough by itself.
  private static boolean byExecId(EventPair pair) {
    if (!pair.same(EXEC_ID) || (pair.sameSession() && pair.differ(CUMULATIVE_QUANTITY))) {
      return false;
    }

    if (!ordersDiffer(pair)) {
      return pair.same(VENUE) || pair.shareOrderId() || isClose(pair);
    }

    return pair.same(VENUE)
        && isClose(pair)
        && (pair.same(VENUE_ORDER_ID) || (!pair.sameSession() && !pair.isAuction()));
  }

  private static boolean byMatch(EventPair pair) {
    String match = match(pair.left());
    if (!isTrade(pair.left()) || match.isEmpty() || !match.equals(match(pair.right()))) {
      return false;
    }

    if (pair.isMixed()) {
      return pair.shareOrderId() || !pair.isAuction();
    }

    return pair.same(MATCH_ID)
        && (ordersDiffer(pair)
            ? pair.same(VENUE) && pair.same(VENUE_ORDER_ID)
            : pair.shareOrderId() || (pair.same(VENUE) && isClose(pair) && !pair.isAuction()));
  }

  private static boolean byTime(EventPair pair) {
    if (!pair.shareOrderId()
        || !isClose(pair)
        || pair.differ(LEAVES_QUANTITY)
        || pair.differ(QUANTITY)
        || pair.differ(LIMIT_PRICE)) {
      return false;
    }

    // Two sessions may well use one ClOrdID for the halves of a split order.
    return pair.isMixed()
        || (!ordersDiffer(pair)
            && !(isTrade(pair.left()) && pair.differ(EXEC_ID))
            && (pair.same(VENUE_ORDER_ID) || pair.within(TS_NS, SAME_TIME_NS)));
  }

  /** The match id or, as a drop copy of OUCH may have it there, the ExecID. Empty without both. */
  static String match(Event event) {
    String match = EventPair.id(event, MATCH_ID);
    return match == null ? Objects.requireNonNullElse(EventPair.id(event, EXEC_ID), "") : match;
  }

  private static boolean ordersDiffer(EventPair pair) {
    return pair.differ(VENUE_ORDER_ID) || pair.differ(CLIENT_ORDER_ID) || pair.differ(ACCOUNT);
  }

  private static boolean isClose(EventPair pair) {
    return pair.within(TS_NS, CLOSE_NS);
  }
}
