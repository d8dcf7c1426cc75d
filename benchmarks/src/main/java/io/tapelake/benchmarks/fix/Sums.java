package io.tapelake.benchmarks.fix;

import io.tapelake.benchmarks.FaultlessSink;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventDigest;
import io.tapelake.events.Origin;
import io.tapelake.events.TapelakeException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sink of both sides: it counts one pass's events and sums them. */
final class Sums implements FaultlessSink, Consumer<Event> {
  private final @Nullable EventDigest digest;
  private long events;
  private long lightSum;
  private long digestSum;

  private Sums(@Nullable EventDigest digest) {
    this.digest = digest;
  }

  /** Hashes every column, as receipts do. */
  static Sums full() {
    return new Sums(new EventDigest());
  }

  /** Adds up a few cheap things of each event, so that a timed pass measures the decoding. */
  static Sums light() {
    return new Sums(null);
  }

  long count() {
    return events;
  }

  /** Compares all that both have summed. */
  void requireSame(Sums ours, String side) {
    boolean digested = digest != null && ours.digest != null;
    if (events != ours.events
        || lightSum != ours.lightSum
        || (digested && digestSum != ours.digestSum)) {
      throw new TapelakeException(
          "Cannot compare speeds: the "
              + events
              + " events from "
              + side
              + " differ from the "
              + ours.events
              + " of the decoder's first pass");
    }
  }

  @Override
  public void accept(Event event) {
    events++;
    lightSum +=
        event.number(Column.TS_NS)
            + event.number(Column.QUANTITY)
            + Objects.requireNonNull(event.string(Column.ORDER_ID)).length()
            + Objects.requireNonNull(event.bytes(Column.RAW)).length
            + event.strings(Column.EXTRA).size();
    if (digest != null) {
      digestSum += digest.of(event);
    }
  }

  @Override
  public void events(Origin origin, List<Event> decoded) {
    for (int i = 0; i < decoded.size(); i++) {
      accept(decoded.get(i));
    }
  }

  @Override
  public void skipped(Origin origin, Skip kind) {}
}
