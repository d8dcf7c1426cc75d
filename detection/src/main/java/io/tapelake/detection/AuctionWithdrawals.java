package io.tapelake.detection;

import static io.tapelake.detection.Parameter.CLOSE_AUCTION_SHARE;
import static io.tapelake.detection.Parameter.CLOSE_AUCTION_WITHIN;
import static io.tapelake.detection.Parameter.CLOSE_MEDIAN_RATIO;

import java.util.ArrayList;
import java.util.List;

/** Marking the close or the open: a large auction order that is withdrawn before the uncross. */
final class AuctionWithdrawals extends Detector {
  private final List<Withdrawal> withdrawals = new ArrayList<>();

  private static final class Withdrawal implements Stored {
    Order order = new Order();
    long quantity;

    /** The auction's indicative size while the order was in it. */
    long indicated;

    @Override
    public void transfer(Archive archive) {
      order = archive.shared(order, Order::new);
      quantity = archive.number(quantity);
      indicated = archive.number(indicated);
    }
  }

  AuctionWithdrawals(Day day) {
    super(day);
  }

  @Override
  void ended(Order order, long unfilled) {
    if (order.state != Order.State.PULLED
        || (order.kind != Order.Kind.AT_OPEN && order.kind != Order.Kind.AT_CLOSE)) {
      return;
    }

    Withdrawal withdrawal = new Withdrawal();
    withdrawal.order = order;
    withdrawal.quantity = unfilled;
    long firm = unfilled;
    for (Owner owner : day.owners.values()) {
      firm += working(owner, order);
    }

    withdrawal.indicated =
        Math.max(firm, day.market.pairedQuantity + Math.abs(day.market.imbalance));
    withdrawals.add(withdrawal);
  }

  @Override
  void entered(Order order) {
    // Cancelling an order to enter it again is a correction.
    withdrawals.removeIf(
        old ->
            old.order.owner() == order.owner()
                && old.order.kind == order.kind
                && old.order.side == order.side
                && order.quantity >= old.quantity / 2);
  }

  @Override
  void opened() {
    judge(Order.Kind.AT_OPEN, "opening");
  }

  @Override
  void wake() {
    withdrawals.removeIf(old -> old.order.endedNs() < nowNs() - span(CLOSE_AUCTION_WITHIN));
    if (nowNs() >= day.closeNs) {
      judge(Order.Kind.AT_CLOSE, "closing");
    }
  }

  @Override
  int size() {
    return withdrawals.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(withdrawals, Withdrawal::new);
  }

  private void judge(Order.Kind kind, String auction) {
    for (Withdrawal first : List.copyOf(withdrawals)) {
      if (first.order.kind != kind
          || first.order.endedNs() < nowNs() - span(CLOSE_AUCTION_WITHIN)
          || !withdrawals.contains(first)) {
        continue;
      }

      Owner owner = first.order.owner();
      Side side = first.order.side;
      List<Withdrawal> all =
          withdrawals.stream()
              .filter(w -> w.order.owner() == owner && w.order.side == side && w.order.kind == kind)
              .toList();
      withdrawals.removeAll(all);
      long quantity = all.stream().mapToLong(each -> each.quantity).sum();
      double share = (double) quantity / Math.max(quantity, first.indicated);
      long leadNs = nowNs() - first.order.endedNs();
      Finding finding =
          day.finding(Rule.MARKING_THE_CLOSE, owner)
              .atLeast("auction_share", share, CLOSE_AUCTION_SHARE)
              .atMost("seconds_before_auction", (double) leadNs, CLOSE_AUCTION_WITHIN)
              .atLeast(
                  "median_order_ratio",
                  (double) quantity / day.market.medianOrder(owner),
                  CLOSE_MEDIAN_RATIO);
      if (finding.holds()) {
        all.forEach(each -> finding.order(each.order));
        day.raise(
            finding
                .points(25, share, 0.25, 0.75)
                .points(day.market.hasBook() ? 5 : -10)
                .says(
                    "%s withdrew %s to %s, %s of the interest seen, %s before the %s auction."
                        .formatted(
                            owner.name,
                            Words.quantity(quantity),
                            side.word(),
                            Words.percent(share),
                            Words.duration(leadNs),
                            auction)));
      }
    }
  }

  private static long working(Owner owner, Order like) {
    return owner.working.stream()
        .filter(order -> order.kind == like.kind && order.side == like.side)
        .mapToLong(order -> order.leaves)
        .sum();
  }
}
