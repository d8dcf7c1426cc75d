package io.tapelake.detection;

import static io.tapelake.detection.Parameter.RATIO_AFTER_CLOSE;
import static io.tapelake.detection.Parameter.RATIO_NUMBER;
import static io.tapelake.detection.Parameter.RATIO_ORDERS;
import static io.tapelake.detection.Parameter.RATIO_VOLUME;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The ratios of RTS 9, for an owner's day in an instrument at a venue. They are judged after the
 * close, and again at the day's end if more has happened.
 */
final class OrderToTrade extends Detector {
  private final Map<String, Tally> tallies = new LinkedHashMap<>();
  private boolean judgedAtClose;

  private static final class Tally implements Stored {
    Order first = new Order();
    Alert.EventRef last = Order.NO_EVENT;
    final List<Fill> fills = new ArrayList<>();
    long orders;
    double volume;
    boolean reported;

    @Override
    public void transfer(Archive archive) {
      first = archive.shared(first, Order::new);
      last = archive.event(last);
      archive.all(fills, Fill::new);
      orders = archive.number(orders);
      volume = archive.real(volume);
      reported = archive.flag(reported);
    }
  }

  OrderToTrade(Day day) {
    super(day);
  }

  @Override
  void entered(Order order) {
    count(order, 1, order.quantity);
  }

  @Override
  void replaced(Order order, long oldLeaves) {
    count(order, 2, oldLeaves + order.leaves);
  }

  @Override
  void ended(Order order, long unfilled) {
    if (order.state == Order.State.PULLED || (order.kind == Order.Kind.IMMEDIATE && unfilled > 0)) {
      count(order, 1, unfilled);
    }
  }

  @Override
  void filled(Fill fill) {
    Owner owner = fill.order.party.owner;
    if (owner != null) {
      tally(fill.order).fills.add(fill);
    }
  }

  @Override
  void wake() {
    if (!judgedAtClose
        && day.closeNs != Times.NEVER
        && isDue(day.closeNs + span(RATIO_AFTER_CLOSE))) {
      judgedAtClose = true;
      endDay();
    }
  }

  @Override
  void endDay() {
    for (Tally tally : tallies.values()) {
      if (!tally.reported && tally.orders > 0) {
        judge(tally);
      }
    }
  }

  @Override
  int size() {
    return tallies.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(tallies, Tally::new);
    judgedAtClose = archive.flag(judgedAtClose);
  }

  private Tally tally(Order order) {
    return tallies.computeIfAbsent(order.venue + " " + order.owner().name, key -> new Tally());
  }

  private void count(Order order, int orders, long volume) {
    Tally tally = tally(order);
    tally.first = tally.orders == 0 ? order : tally.first;
    tally.last = order.latest;
    tally.orders += orders;
    tally.volume += (double) volume;
  }

  private void judge(Tally tally) {
    long transactions =
        tally.fills.stream().filter(f -> f.quantity > 0).map(f -> f.order).distinct().count();
    // RTS 9 does not say what to do without a transaction. One is assumed, of no known size.
    double byNumber = (double) tally.orders / Math.max(1, transactions) - 1;
    long traded = Fill.total(tally.fills);
    double byVolume = traded == 0 ? 0 : tally.volume / traded - 1;
    Owner owner = tally.first.owner();
    Finding finding =
        day.finding(Rule.ORDER_TO_TRADE, owner)
            .atLeast("orders", (double) tally.orders, RATIO_ORDERS)
            .note("transactions", (double) transactions);
    if (byNumber > limit(RATIO_NUMBER)) {
      finding.atLeast("by_number", byNumber, RATIO_NUMBER).note("by_volume", byVolume);
    } else if (byVolume > limit(RATIO_VOLUME)) {
      finding.note("by_number", byNumber).atLeast("by_volume", byVolume, RATIO_VOLUME);
    } else {
      return;
    }

    if (finding.holds()) {
      tally.reported = true;
      finding.order(tally.first).event(tally.last);
      finding.omitted = Math.max(0, owner.traffic.messages.latest() - finding.events.size());
      double excess = Math.max(byNumber / limit(RATIO_NUMBER), byVolume / limit(RATIO_VOLUME));
      day.raise(
          finding
              .points(40, excess, 1, 5)
              .says(
                  "%s sent %s what counts as %s for %s: ratios of %s by number and %s by volume."
                      .formatted(
                          owner.name,
                          tally.first.venue == null ? "its venue" : tally.first.venue,
                          Words.count(tally.orders, "order"),
                          Words.count(transactions, "transaction"),
                          Words.number(byNumber),
                          Words.number(byVolume))));
    }
  }
}
