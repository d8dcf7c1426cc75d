package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One order along its chain of replaces, as the exchange's messages have left it. */
final class OuchOrder {
  static final long UNKNOWN = OuchTerms.UNKNOWN;

  final String id;
  OuchTerms terms = new OuchTerms();

  /** Whether the chain's first order was seen. If not, its id may be that of a later link. */
  boolean traced;

  boolean accepted;
  long reference;
  long acceptNanos = UNKNOWN;
  long leaves = UNKNOWN;
  long filled = UNKNOWN;
  boolean canceled;
  private Map<Long, Fill> fills = new HashMap<>();

  // The time of the latest message that was applied, and all those with that time.
  private long latest = Long.MIN_VALUE;
  private final Set<Long> atLatest = new HashSet<>(2);

  record Fill(long quantity, long price) {}

  OuchOrder(String id) {
    this.id = id;
  }

  /** A copy for a repeated message to change, so that it counts only once. */
  OuchOrder scratch() {
    OuchOrder copy = new OuchOrder(id);
    copy.terms = terms.copy();
    copy.traced = traced;
    copy.reference = reference;
    copy.acceptNanos = acceptNanos;
    return copy;
  }

  /** Notes an outbound message, and returns false if it is no newer than what was applied. */
  boolean advance(long time, long fingerprint) {
    if (time > latest) {
      latest = time;
      atLatest.clear();
    }

    return time == latest && atLatest.add(fingerprint);
  }

  /** Forgets what was guessed from later messages, which a replay is about to bring again. */
  void restart() {
    latest = Long.MIN_VALUE;
    fills = new HashMap<>();
    canceled = false;
  }

  @Nullable Fill fill(long match) {
    return fills.get(match);
  }

  void addFill(long match, Fill fill) {
    fills.put(match, fill);
    filled = filled == UNKNOWN ? UNKNOWN : filled + fill.quantity();
  }

  void removeFill(long match) {
    Fill fill = fills.remove(match);
    filled = fill == null || filled == UNKNOWN ? UNKNOWN : filled - fill.quantity();
  }

  void reduce(long quantity, Event event) {
    if (leaves != UNKNOWN) {
      if (quantity > leaves) {
        event.flag(Flags.EXCEEDS_OPEN_QUANTITY);
      }

      leaves = Math.max(leaves - quantity, 0);
    }
  }

  /** Sets what is open after a replace. The order's size counts earlier fills too, as in FIX. */
  void reopen() {
    leaves = terms.quantity;
    terms.quantity += Math.max(filled, 0);
  }

  void describeState(Event event) {
    if (filled != UNKNOWN) {
      Numbers.setQuantity(event, Column.CUMULATIVE_QUANTITY, filled);
    }

    if (leaves != UNKNOWN) {
      Numbers.setQuantity(event, Column.LEAVES_QUANTITY, leaves);
      String open = filled > 0 ? "PARTIALLY_FILLED" : "NEW";
      String finished = canceled ? "CANCELED" : "FILLED";
      event.set(Column.ORDER_STATUS, leaves > 0 ? open : finished);
    }
  }
}
