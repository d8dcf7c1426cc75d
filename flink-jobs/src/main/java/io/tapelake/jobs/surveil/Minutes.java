package io.tapelake.jobs.surveil;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.jobs.surveil.Messages.Minute;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Groups rows by symbol and minute, so that Flink shuffles and sorts far fewer records than there
 * are rows. Rows may come in any order, and one minute of a symbol may leave in several pieces.
 */
final class Minutes {
  private static final long MINUTE_NS = TimeUnit.MINUTES.toNanos(1);

  // Every symbol may have a piece open.
  private static final int FULL_BYTES = 8 << 10;

  private record Open(long minute, Packer packer) {}

  private final Consumer<Minute> output;
  private final Map<String, Open> open = new HashMap<>();

  Minutes(Consumer<Minute> output) {
    this.output = output;
  }

  /** A row without a time comes before all others. */
  void add(String symbol, Event event, String channel) {
    long tsNs = event.has(Column.TS_NS) ? event.number(Column.TS_NS) : Long.MIN_VALUE;
    long minute = Math.floorDiv(tsNs, MINUTE_NS);
    Open piece = open.get(symbol);
    if (piece == null || piece.minute() != minute || piece.packer().bytes() >= FULL_BYTES) {
      if (piece != null) {
        send(symbol, piece);
      }

      piece = new Open(minute, new Packer());
      open.put(symbol, piece);
    }

    piece.packer().add(event, channel, tsNs);
  }

  void flush() {
    open.forEach(this::send);
    open.clear();
  }

  private void send(String symbol, Open piece) {
    output.accept(new Minute(symbol, piece.minute(), piece.packer().pack()));
  }
}
