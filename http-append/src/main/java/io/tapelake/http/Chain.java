package io.tapelake.http;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one order. It depends on which events were observed but not on their order, so
 * stored rows, which come back in any order, give the state that a running gateway had.
 */
final class Chain {
  /** What a later event may leave out. */
  static final List<Column> INHERITED =
      List.of(
          Column.VENUE,
          Column.SYMBOL,
          Column.SOURCE_SYMBOL,
          Column.ISIN,
          Column.SECURITY_ID,
          Column.CURRENCY,
          Column.SIDE,
          Column.FIRM,
          Column.CLIENT_ID,
          Column.ACCOUNT,
          Column.TRADER,
          Column.DESK,
          Column.ALGO_ID,
          Column.CAPACITY);

  static final Comparator<Chain> BY_START =
      Comparator.<Chain>comparingLong(chain -> chain.firstNs)
          .thenComparingLong(chain -> chain.firstSequence)
          .thenComparing(chain -> chain.orderId);
  static final Comparator<Chain> BY_END =
      Comparator.<Chain>comparingLong(chain -> chain.lastNs).thenComparing(BY_START);

  private static final long DAY_NS = Duration.ofDays(1).toNanos();
  private static final long HOUR_NS = Duration.ofHours(1).toNanos();
  private static final Set<String> FINAL_STATES =
      Set.of("FILLED", "CANCELED", "REJECTED", "EXPIRED");

  final String orderId;
  final List<String> aliases = new ArrayList<>(2);

  private final Set<EventType> seen = EnumSet.noneOf(EventType.class);
  private final @Nullable String[] values = new String[INHERITED.size()];
  private @Nullable String venue;
  private long firstNs = Long.MAX_VALUE;
  private long firstSequence = Long.MAX_VALUE;
  private long lastNs;
  private boolean hasOwnId;
  private boolean finished;

  Chain(String orderId) {
    this.orderId = orderId;
  }

  void observe(Event event) {
    long ns = event.number(Column.TS_NS);
    long sequence = event.number(Column.SEQUENCE);
    if (ns < firstNs || (ns == firstNs && sequence < firstSequence)) {
      this.firstNs = ns;
      this.firstSequence = sequence;
      this.venue = shared(venue(event));
      for (int i = 0; i < values.length; i++) {
        values[i] = shared(event.string(INHERITED.get(i)));
      }
    }

    seen.add(EventType.of(event));
    lastNs = Math.max(lastNs, ns);
    hasOwnId |= Extras.textOf(event, Column.ORDER_ID) != null;
    finished |= ends(event);
  }

  boolean isFinished() {
    return finished;
  }

  /** Whether the sender has given the order an {@code order_id} of its own. */
  boolean hasOwnId() {
    return hasOwnId;
  }

  /** Whether the event, which has one of the order's ids, may be of the same order. */
  boolean fits(Event event) {
    // An earlier day that is sent late must not join the orders that have its ids now.
    boolean isTooEarly = !beganOnDayOf(event) && firstNs - event.number(Column.TS_NS) > HOUR_NS;
    return !isTooEarly && agree(venue, venue(event)) && agrees(event, Column.SYMBOL);
  }

  boolean agrees(Event event, Column column) {
    return agree(values[INHERITED.indexOf(column)], event.string(column));
  }

  boolean beganOnDayOf(Event event) {
    return firstNs / DAY_NS == event.number(Column.TS_NS) / DAY_NS;
  }

  /** Whether the event starts another order with the same id. */
  boolean isSucceededBy(Event event) {
    EventType type = EventType.of(event);
    long ns = event.number(Column.TS_NS);
    if (type.opens() && !event.has(Column.PREVIOUS_CLIENT_ORDER_ID)) {
      // An acknowledgement may come after its fill, or on the day after its request.
      return (finished && seen.contains(type))
          || (ns / DAY_NS > firstNs / DAY_NS
              && type.compareTo(Collections.max(seen)) <= 0
              && ns - firstNs > HOUR_NS);
    }

    // For senders that report only outcomes, under ids that start again each day.
    return (type == EventType.FILL || type == EventType.REJECT)
        && finished
        && !seen.contains(EventType.BUST)
        && !seen.contains(EventType.CORRECTION)
        && ns / DAY_NS > lastNs / DAY_NS
        && ns - lastNs > HOUR_NS;
  }

  void fillIn(Event event) {
    for (int i = 0; i < values.length; i++) {
      if (!Extras.isGiven(event, INHERITED.get(i))) {
        event.set(INHERITED.get(i), values[i]);
      }
    }
  }

  private static boolean ends(Event event) {
    EventType type = EventType.of(event);
    String status = event.string(Column.ORDER_STATUS);
    if (status != null) {
      // FIX gives a refused cancel of an unknown order the status REJECTED.
      return type != EventType.CANCEL_REJECT && FINAL_STATES.contains(status);
    }

    if (type != EventType.FILL
        && type != EventType.CANCEL
        && type != EventType.REJECT
        && type != EventType.EXPIRE) {
      return false;
    }

    if (event.has(Column.LEAVES_QUANTITY)) {
      return event.number(Column.LEAVES_QUANTITY) == 0;
    }

    Column filled =
        event.has(Column.CUMULATIVE_QUANTITY) ? Column.CUMULATIVE_QUANTITY : Column.LAST_QUANTITY;
    return type != EventType.FILL
        || (event.has(filled)
            && event.has(Column.QUANTITY)
            && event.number(filled) >= event.number(Column.QUANTITY));
  }

  // A venue that has no MIC still keeps its orders apart.
  private static @Nullable String venue(Event event) {
    return event.has(Column.VENUE)
        ? event.string(Column.VENUE)
        : Extras.textOf(event, Column.VENUE);
  }

  private static boolean agree(@Nullable String one, @Nullable String other) {
    return one == null || other == null || Objects.equals(one, other);
  }

  private static @Nullable String shared(@Nullable String value) {
    return value == null ? null : value.intern();
  }
}
