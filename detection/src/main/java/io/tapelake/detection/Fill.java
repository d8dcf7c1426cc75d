package io.tapelake.detection;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One side of one trade, as it now stands, however many sessions reported it. */
final class Fill implements Stored {
  Order order = new Order();
  Alert.EventRef event = Order.NO_EVENT;
  @Nullable String venue;
  @Nullable String currency;
  @Nullable String matchId;
  long price;

  /** Zero once busted. */
  long quantity;

  boolean aggressive;
  boolean auction;

  /** Whether it is marked as a block, a cross or another trade made off the book. */
  boolean negotiated;

  /** Whether it counts toward the day's averages, as one of an earlier day does not. */
  boolean today;

  /** The other side, if that is the firm's too. */
  @Nullable Fill other;

  /** Whether the market's volume has it. */
  boolean onTape;

  /** Its own reports, and those of its corrections and its bust. */
  final List<Report> reports = new ArrayList<>(1);

  long tsNs() {
    return event.tsNs();
  }

  Side side() {
    return order.side;
  }

  static long total(Iterable<Fill> fills) {
    long total = 0;
    for (Fill fill : fills) {
      total += fill.quantity;
    }

    return total;
  }

  static double averagePrice(Iterable<Fill> fills) {
    double value = 0;
    for (Fill fill : fills) {
      value += (double) fill.price * fill.quantity;
    }

    return value / Math.max(1, total(fills));
  }

  @Override
  public void transfer(Archive archive) {
    order = archive.shared(order, Order::new);
    event = archive.event(event);
    venue = archive.optionalText(venue);
    currency = archive.optionalText(currency);
    matchId = archive.optionalText(matchId);
    price = archive.number(price);
    quantity = archive.number(quantity);
    aggressive = archive.flag(aggressive);
    auction = archive.flag(auction);
    negotiated = archive.flag(negotiated);
    today = archive.flag(today);
    other = archive.optional(other, Fill::new);
    onTape = archive.flag(onTape);
    archive.all(reports, Report::new);
  }
}
