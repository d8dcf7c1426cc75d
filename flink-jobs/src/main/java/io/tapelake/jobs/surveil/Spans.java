package io.tapelake.jobs.surveil;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.jobs.surveil.Messages.Span;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Groups rows by symbol and span of time, so that Flink shuffles and sorts far fewer records than
 * there are rows. Rows may come in any order, and one span of a symbol may leave in several pieces.
 */
final class Spans {
  // One span of a symbol is sorted on the heap, at about 150 bytes a row.
  private static final long SPAN_NS = TimeUnit.SECONDS.toNanos(10);

  // Every symbol may have a piece open.
  private static final int FULL_BYTES = 8 << 10;

  private record Open(long span, Packer packer) {}

  private final Consumer<Span> output;
  private final Map<String, Open> open = new HashMap<>();

  Spans(Consumer<Span> output) {
    this.output = output;
  }

  /** A row without a time comes before all others. */
  void add(String symbol, Event event, String channel) {
    long tsNs = event.has(Column.TS_NS) ? event.number(Column.TS_NS) : Long.MIN_VALUE;
    long span = Math.floorDiv(tsNs, SPAN_NS);
    Open piece = open.get(symbol);
    if (piece == null || piece.span() != span || piece.packer().bytes() >= FULL_BYTES) {
      if (piece != null) {
        send(symbol, piece);
      }

      piece = new Open(span, new Packer());
      open.put(symbol, piece);
    }

    piece.packer().add(event, channel, tsNs);
  }

  void flush() {
    open.forEach(this::send);
    open.clear();
  }

  private void send(String symbol, Open piece) {
    output.accept(new Span(symbol, piece.span(), piece.packer().pack()));
  }
}
