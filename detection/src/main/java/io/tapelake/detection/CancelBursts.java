package io.tapelake.detection;

import static io.tapelake.detection.Parameter.BURST_BASELINE;
import static io.tapelake.detection.Parameter.BURST_CLOSE;
import static io.tapelake.detection.Parameter.BURST_ORDERS;
import static io.tapelake.detection.Parameter.BURST_OTHERS;
import static io.tapelake.detection.Parameter.BURST_RENEWED;
import static io.tapelake.detection.Parameter.BURST_SETTLE;
import static io.tapelake.detection.Parameter.BURST_WINDOW;
import static io.tapelake.detection.Parameter.CROWD_RATIO;
import static io.tapelake.detection.Parameter.STUFF_LIFE;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An owner pulls an unusual mass of resting orders at once, when nobody else does. */
final class CancelBursts extends Detector {
  private final Map<String, Burst> bursts = new LinkedHashMap<>();

  private static final class Burst implements Stored {
    final Deque<Order> pulled = new ArrayDeque<>();
    long dueNs = Times.NEVER;

    @Override
    public void transfer(Archive archive) {
      archive.all(pulled, Order::new);
      dueNs = archive.number(dueNs);
    }
  }

  CancelBursts(Day day) {
    super(day);
  }

  @Override
  void ended(Order order, long unfilled) {
    // Orders that never rested are quote stuffing's concern.
    if (order.state != Order.State.PULLED || nowNs() - order.enteredNs() <= span(STUFF_LIFE)) {
      return;
    }

    Burst burst = bursts.computeIfAbsent(order.owner().name, name -> new Burst());
    burst.pulled.add(order);
    slide(burst);
    if (burst.dueNs == Times.NEVER && burst.pulled.size() >= limit(BURST_ORDERS)) {
      burst.dueNs = nowNs() + span(BURST_SETTLE);
      day.wake(burst.dueNs);
    }
  }

  @Override
  void wake() {
    for (Burst burst : bursts.values()) {
      if (isDue(burst.dueNs)) {
        judge(burst.pulled.stream().filter(o -> o.state == Order.State.PULLED).toList());
        burst.pulled.clear();
        burst.dueNs = Times.NEVER;
      }

      slide(burst);
    }

    bursts.values().removeIf(burst -> burst.pulled.isEmpty());
  }

  @Override
  int size() {
    return bursts.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(bursts, Burst::new);
  }

  private void slide(Burst burst) {
    while (burst.dueNs == Times.NEVER
        && !burst.pulled.isEmpty()
        && burst.pulled.element().endedNs() < nowNs() - span(BURST_WINDOW)) {
      burst.pulled.remove();
    }
  }

  private void judge(List<Order> cancelled) {
    List<Order> orders = cancelled.stream().filter(order -> !order.reported).toList();
    if (orders.isEmpty()) {
      return;
    }

    Owner owner = orders.get(0).owner();
    long fromNs = orders.get(0).endedNs();
    long toNs = orders.get(orders.size() - 1).endedNs();
    boolean closing = toNs >= day.closeNs - span(BURST_CLOSE);
    if (closing || day.market.haltChangedNs >= fromNs - span(BURST_SETTLE)) {
      return;
    }

    Traffic traffic = owner.traffic;
    long renewed = traffic.messages.since(fromNs) - traffic.withdrawals.since(fromNs);
    long earlierNs = Math.max(Times.MINUTE, fromNs - traffic.firstNs());
    double usual = (double) traffic.withdrawals.before(fromNs) * span(BURST_WINDOW) / earlierNs;
    long leadNs = fromNs - span(BURST_SETTLE) / 2;
    double others = (double) day.market.othersWithdrawals(owner, leadNs, toNs) / orders.size();
    Finding finding =
        day.finding(Rule.CANCEL_BURST, owner)
            .atLeast("orders", orders.size(), BURST_ORDERS)
            .atLeast("baseline_ratio", orders.size() / Math.max(1, usual), BURST_BASELINE)
            .atMost("renewed_share", (double) renewed / orders.size(), BURST_RENEWED);
    // Cancels come in clusters, so a busy second alone does not make a burst market-wide.
    if (others <= limit(BURST_OTHERS)) {
      finding.atMost("others_cancels_ratio", others, BURST_OTHERS);
    } else {
      finding.atMost("crowd_ratio", day.market.crowding(owner, leadNs, toNs), CROWD_RATIO);
    }

    if (!finding.holds()) {
      return;
    }

    orders.forEach(finding::order);
    finding.startNs = fromNs;
    long quantity = orders.stream().mapToLong(order -> order.quantity - order.filled).sum();
    if (day.market.hasBook()) {
      long all = Math.max(orders.size(), day.market.feed.withdrawals.between(fromNs, toNs));
      double share = (double) orders.size() / all;
      finding.note("share_of_cancels", share).points(-10).points(25, share, 0, 1);
    }

    day.raise(
        finding
            .points(25, orders.size() / limit(BURST_ORDERS), 1, 5)
            .says(
                "%s cancelled %s for %s within %s, while the rest of the market did not."
                    .formatted(
                        owner.name,
                        Words.count(orders.size(), "resting order"),
                        Words.quantity(quantity),
                        Words.duration(toNs - fromNs))));
  }
}
