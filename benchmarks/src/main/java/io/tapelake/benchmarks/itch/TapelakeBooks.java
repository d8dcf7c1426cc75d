package io.tapelake.benchmarks.itch;

import io.tapelake.benchmarks.FaultlessSink;
import io.tapelake.detection.Levels;
import io.tapelake.detection.OrderBook;
import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import io.tapelake.nasdaq.ItchFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decoder that loads ITCH files, giving its events to the book that the detectors use. */
final class TapelakeBooks implements Books {
  private static final DecodeOptions OPTIONS =
      DecodeOptions.of("simulated.itch").withDate(LocalDate.of(2026, 1, 15));
  private static final long PRICE_UNIT = Decimals.ONE / 10_000;

  private final @Nullable OrderBook[] books = new OrderBook[LOCATE_CODES];

  @Override
  public void replay(byte[] day, long pauseEvery, Runnable pause) throws IOException {
    FaultlessSink sink =
        new FaultlessSink() {
          private long untilPause = pauseEvery;

          @Override
          public void events(Origin origin, List<Event> events) {
            apply(events.get(0));
            if (--untilPause == 0) {
              untilPause = pauseEvery;
              pause.run();
            }
          }

          @Override
          public void skipped(Origin origin, Skip kind) {
            throw new IllegalStateException("Cannot skip a message: each gives one event");
          }
        };
    new ItchFile().decode(new ByteArrayInputStream(day), OPTIONS, sink);
  }

  @Override
  public void describe(BookDigest digest) {
    for (int locate = 0; locate < books.length; locate++) {
      OrderBook book = books[locate];
      if (book != null) {
        describe(digest, locate, book, Side.BUY);
        describe(digest, locate, book, Side.SELL);
      }
    }
  }

  private void apply(Event event) {
    int locate = (int) event.number(Column.STOCK_LOCATE);
    OrderBook book = books[locate];
    if (book == null) {
      book = new OrderBook();
      books[locate] = book;
    }

    book.apply(event);
  }

  private static void describe(BookDigest digest, int locate, OrderBook book, Side side) {
    Iterator<Integer> slots =
        Arrays.stream(book.slots())
            .filter(slot -> book.side(slot) == side)
            .boxed()
            .sorted(
                Comparator.<Integer>comparingLong(slot -> -side.sign() * book.price(slot))
                    .thenComparingLong(book::arrival))
            .iterator();
    Levels levels = book.levels(side);
    for (int level = 0; level < levels.size(); level++) {
      digest.level(
          locate,
          side == Side.BUY,
          levels.price(level) / PRICE_UNIT,
          levels.quantity(level) / Decimals.ONE,
          levels.orders(level));
      for (int i = 0; i < levels.orders(level) && slots.hasNext(); i++) {
        describe(digest, book, slots.next());
      }
    }

    slots.forEachRemaining(slot -> describe(digest, book, slot));
  }

  private static void describe(BookDigest digest, OrderBook book, int slot) {
    digest.order(
        book.reference(slot), book.price(slot) / PRICE_UNIT, book.quantity(slot) / Decimals.ONE);
  }
}
