package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import org.jspecify.annotations.Nullable;

/** The fills that one order has had, by ExecID. */
final class Fills {
  private @Nullable LongOpenHashSet keys;

  /** Ignores an event that is no fill. */
  void add(Event event) {
    if (EventType.FILL.name().equals(event.string(Column.EVENT_TYPE))
        && Ids.isReal(event.string(Column.EXEC_ID))) {
      this.keys = keys == null ? new LongOpenHashSet(2) : keys;
      keys.add(key(hash(event), isCaptured(event), isFinal(event)));
    }
  }

  boolean has(Event fill) {
    return has(fill, isCaptured(fill));
  }

  /** Whether a trade capture report repeats an execution report, or the reverse. */
  boolean hasFromOtherMessageType(Event fill) {
    return has(fill, !isCaptured(fill));
  }

  /** Whether the fill says that the order is over, as its first copy did not. */
  boolean isNowFinal(Event fill) {
    return keys != null && isFinal(fill) && keys.contains(key(hash(fill), isCaptured(fill), false));
  }

  private boolean has(Event fill, boolean captured) {
    if (keys == null) {
      return false;
    }

    long hash = hash(fill);
    return keys.contains(key(hash, captured, false)) || keys.contains(key(hash, captured, true));
  }

  private static boolean isCaptured(Event fill) {
    return "AE".equals(fill.string(Column.MESSAGE_TYPE));
  }

  private static boolean isFinal(Event fill) {
    return Boolean.TRUE.equals(Chain.ends(EventType.FILL, fill));
  }

  // The legs of a spread may share an ExecID.
  private static long hash(Event fill) {
    long hash = Fingerprints.chain(0, fill.string(Column.EXEC_ID));
    return Fingerprints.chain(hash, fill.string(Column.SOURCE_SYMBOL));
  }

  private static long key(long hash, boolean captured, boolean last) {
    return hash + (captured ? 2 : 0) + (last ? 1 : 0);
  }
}
