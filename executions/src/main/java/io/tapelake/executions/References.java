package io.tapelake.executions;

import static io.tapelake.events.Column.ACCOUNT;
import static io.tapelake.events.Column.CLIENT_ORDER_ID;
import static io.tapelake.events.Column.EXEC_ID;
import static io.tapelake.events.Column.MATCH_ID;
import static io.tapelake.events.Column.ORDER_ID;
import static io.tapelake.events.Column.REF_EXEC_ID;
import static io.tapelake.events.Column.SIDE;
import static io.tapelake.events.Column.SYMBOL;
import static io.tapelake.events.Column.VENUE;
import static io.tapelake.events.Column.VENUE_ORDER_ID;

import io.tapelake.events.EventPair;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which fill or correction an amendment (a bust or correction) names. The view {@code
 * unmatched_references} states {@link #names} again in SQL.
 */
final class References {
  /** How many days an amendment reaches back. */
  static final int REACH_DAYS = 90;

  static final int NONE = -1;

  /** The ExecID fits, but the order does not: enough for a flag, and not for a change. */
  static final int DOUBTFUL = 0;

  // Each outweighs all of those below it.
  private static final int CREDIBLE = 32;
  private static final int SAME_ORDER = 16;
  private static final int BY_EXEC_ID = 8;
  private static final int NO_OTHER_VENUE = 4;
  private static final int SAME_DAY = 2;
  private static final int SAME_VENUE = 1;

  private References() {}

  /** The ids by which the trade can be named. */
  static List<String> offered(Trade target) {
    if (target.is(Trade.FILL)) {
      return ids(target.id(EXEC_ID), target.id(MATCH_ID));
    }

    // A correction that keeps its fill's id is no link of a chain.
    boolean isLink =
        target.is(Trade.CORRECTION) && !target.text(EXEC_ID).equals(target.text(REF_EXEC_ID));
    return isLink ? ids(target.id(EXEC_ID), null) : List.of();
  }

  /** The ids by which the trade may name another. */
  static List<String> wanted(Trade amendment) {
    return amendment.is(Trade.FILL) || amendment.id(REF_EXEC_ID) == null
        ? List.of()
        : ids(amendment.id(REF_EXEC_ID), amendment.id(MATCH_ID));
  }

  static boolean isInReach(Trade amendment, Trade target) {
    // A row with no venue may have been dated by another calendar.
    return target.day() <= amendment.day() + 1 && target.day() >= amendment.day() - REACH_DAYS;
  }

  static boolean names(Trade amendment, Trade target) {
    return rank(amendment, target, target.event().string(VENUE)) != NONE;
  }

  /** Whether no trade of another day could fit the amendment as well as this one does. */
  static boolean settles(Trade amendment, Trade target) {
    int rank = rank(amendment, target, target.event().string(VENUE));
    int best = CREDIBLE + SAME_ORDER + BY_EXEC_ID + NO_OTHER_VENUE + SAME_DAY;
    return rank >= best + (amendment.event().has(VENUE) ? SAME_VENUE : 0);
  }

  /**
   * How well the target fits: higher is better.
   *
   * @param venue the target's, which it may have from a copy
   */
  static int rank(Trade amendment, Trade target, @Nullable String venue) {
    EventPair pair = new EventPair(amendment.event(), target.event());
    if (amendment.row().equals(target.row())
        || wanted(amendment).isEmpty()
        || offered(target).isEmpty()
        || !isInReach(amendment, target)
        || pair.differ(SYMBOL)
        || pair.differ(SIDE)) {
      return NONE;
    }

    // A report with no tag 30 has its order's venue, which need not be where it was filled.
    String stated = amendment.event().string(VENUE);
    boolean otherVenue = stated != null && venue != null && !stated.equals(venue);
    if (otherVenue && !pair.same(ORDER_ID)) {
      return NONE;
    }

    boolean sameDay = amendment.day() == target.day();
    boolean ordersDiffer =
        pair.differ(VENUE_ORDER_ID) || pair.differ(CLIENT_ORDER_ID) || pair.differ(ACCOUNT);
    boolean sameOrder =
        pair.same(ORDER_ID)
            || (pair.shareOrderId() && (!ordersDiffer || pair.isMixed()))
            || (pair.same(VENUE_ORDER_ID) && (pair.sameSession() || pair.same(VENUE)));
    int rank =
        CREDIBLE
            + (sameOrder ? SAME_ORDER : 0)
            + (otherVenue ? 0 : NO_OTHER_VENUE)
            + (sameDay ? SAME_DAY : 0)
            + (stated != null && stated.equals(venue) ? SAME_VENUE : 0);
    if (amendment.text(REF_EXEC_ID).equals(target.id(EXEC_ID))) {
      if (sameOrder
          || (pair.sameSession() && (sameDay || !pair.differ(VENUE_ORDER_ID)))
          || (pair.same(VENUE) && !ordersDiffer)) {
        return rank + BY_EXEC_ID;
      }

      return pair.sameSession() || pair.same(VENUE) ? DOUBTFUL : NONE;
    }

    // Its own session's copy of the fill may be missing, and another has other ExecIDs.
    boolean byMatch =
        target.is(Trade.FILL)
            && pair.same(MATCH_ID)
            && !pair.sameSession()
            && (sameOrder || (pair.isMixed() && sameDay && !pair.isAuction()));
    return byMatch ? rank : NONE;
  }

  private static List<String> ids(@Nullable String first, @Nullable String second) {
    return Stream.of(first, second).filter(Objects::nonNull).distinct().toList();
  }
}
