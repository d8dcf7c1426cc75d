package io.tapelake.queries.book;

import io.tapelake.detection.Side;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A whole {@link Book} as bytes. Its orders are in order of arrival, which keeps their priority.
 */
final class BookState {
  private BookState() {}

  static byte[] of(Book book) {
    return Packed.write(out -> write(book, out));
  }

  /** Gives an empty book if there is no state. */
  static Book restore(String venue, String symbol, byte @Nullable [] state) {
    Book book = new Book(venue, symbol);
    return state == null ? book : Packed.read(state, in -> read(book, in));
  }

  private static void write(Book book, Packed.Out out) throws IOException {
    out.number(book.orderCount());
    RestingOrder last = new RestingOrder(0, Side.BUY, 0, 0, 0);
    for (RestingOrder order : book.byArrival()) {
      out.number(order.reference() - last.reference());
      out.number(order.price() - last.price());
      out.number(order.side().sign() * order.quantity());
      out.number(order.sinceNs() - last.sinceNs());
      last = order;
    }

    out.number(book.arrived());
    out.number(book.lastNs);
    out.number(book.lastSequence);
    out.tally(book.unknown);
    out.tally(book.irregular);
    out.tally(book.unshared);
    out.flag(book.isListed);
    out.flag(book.isOperationallyHalted);
    out.flag(book.tradingState != null);
    out.text(Objects.requireNonNullElse(book.tradingState, ""));
    out.number(book.channels.size());
    for (String channel : book.channels) {
      out.text(channel);
    }
  }

  private static Book read(Book book, Packed.In in) throws IOException {
    long reference = 0;
    long price = 0;
    long sinceNs = 0;
    for (long left = in.number(); left > 0; left--) {
      reference += in.number();
      price += in.number();
      long quantity = in.number();
      sinceNs += in.number();
      book.add(reference, quantity > 0 ? Side.BUY : Side.SELL, price, Math.abs(quantity), sinceNs);
    }

    book.continueFrom(in.number());
    book.lastNs = in.number();
    book.lastSequence = in.number();
    in.tally(book.unknown);
    in.tally(book.irregular);
    in.tally(book.unshared);
    book.isListed = in.flag();
    book.isOperationallyHalted = in.flag();
    boolean hasState = in.flag();
    String state = in.text();
    book.tradingState = hasState ? state : null;
    for (long left = in.number(); left > 0; left--) {
      book.channels.add(in.text());
    }

    return book;
  }
}
