package io.tapelake.detection;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** What an owner showed on one side while it traded on the other. */
final class Bait implements Stored {
  Owner owner = new Owner();
  Side side = Side.BUY;
  final List<Leg> legs = new ArrayList<>();
  final List<Fill> fills = new ArrayList<>();

  /** What the owner showed on the side that traded. */
  long opposite;

  /** The market's depth near the touch on this side, and the part of it that was the bait. */
  long depth;

  long nearTouch;
  long medianOrder;
  long priceBefore = Rows.NONE;

  /** When nearly all of it had been withdrawn. */
  long withdrawnNs = Times.NEVER;

  /** An order as it stood at the fill. */
  static final class Leg implements Stored {
    Order order = new Order();
    long size;
    long price;

    @Override
    public void transfer(Archive archive) {
      order = archive.shared(order, Order::new);
      size = archive.number(size);
      price = archive.number(price);
    }
  }

  void add(Order order, long size) {
    Leg leg = new Leg();
    leg.order = order;
    leg.size = size;
    leg.price = order.price;
    legs.add(leg);
  }

  long sum(ToLongFunction<Leg> value) {
    long sum = 0;
    for (Leg leg : legs) {
      sum += value.applyAsLong(leg);
    }

    return sum;
  }

  long size() {
    return sum(leg -> leg.size);
  }

  long prices() {
    return legs.stream().mapToLong(leg -> leg.price).distinct().count();
  }

  long firstEntryNs() {
    return legs.stream().mapToLong(leg -> leg.order.enteredNs()).min().orElseThrow();
  }

  long lastEntryNs() {
    return legs.stream().mapToLong(leg -> leg.order.enteredNs()).max().orElseThrow();
  }

  long lastFillNs() {
    return fills.get(fills.size() - 1).tsNs();
  }

  double executedShare() {
    return (double) sum(leg -> leg.order.filled) / size();
  }

  double averageMoves() {
    return (double) sum(leg -> leg.order.moves) / legs.size();
  }

  /** The share that was cancelled, reduced, or repriced at least this far from the market. */
  double withdrawnShare(double away) {
    long withdrawn =
        sum(
            leg -> {
              Order order = leg.order;
              if (order.hasEnded()) {
                return order.state == Order.State.PULLED ? Math.max(0, leg.size - order.filled) : 0;
              }

              boolean moved = order.latest.tsNs() >= fills.get(0).tsNs();
              boolean gone = moved && side.sign() * (leg.price - order.price) >= away;
              return Math.max(0, leg.size - order.filled - (gone ? 0 : order.shown()));
            });
    return (double) withdrawn / size();
  }

  @Override
  public void transfer(Archive archive) {
    owner = archive.shared(owner, Owner::new);
    side = archive.constant(side);
    archive.all(legs, Leg::new);
    archive.all(fills, Fill::new);
    opposite = archive.number(opposite);
    depth = archive.number(depth);
    nearTouch = archive.number(nearTouch);
    medianOrder = archive.number(medianOrder);
    priceBefore = archive.number(priceBefore);
    withdrawnNs = archive.number(withdrawnNs);
  }
}
