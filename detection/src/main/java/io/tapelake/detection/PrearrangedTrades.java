package io.tapelake.detection;

import static io.tapelake.detection.Parameter.PRE_ENTRY;
import static io.tapelake.detection.Parameter.PRE_MEDIAN_RATIO;
import static io.tapelake.detection.Parameter.PRE_MUTUAL;
import static io.tapelake.detection.Parameter.PRE_REPEATS;
import static io.tapelake.detection.Parameter.PRE_SIZE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Two owners enter matching orders at nearly the same time, and meet each other. */
final class PrearrangedTrades extends Detector {
  private static final int MAX_HELD = 100;
  private final Map<String, Pair> pairs = new LinkedHashMap<>();

  private static final class Pair implements Stored {
    final List<Fill> unreported = new ArrayList<>();
    int meetings;
    long quantity;

    @Override
    public void transfer(Archive archive) {
      archive.all(unreported, Fill::new);
      meetings = archive.count(meetings);
      quantity = archive.number(quantity);
    }
  }

  PrearrangedTrades(Day day) {
    super(day);
  }

  @Override
  void matched(Fill one, Fill other) {
    boolean inOrder = one.order.movedNs <= other.order.movedNs;
    Order first = inOrder ? one.order : other.order;
    Order second = inOrder ? other.order : one.order;
    Owner a = first.watcher();
    Owner b = second.watcher();
    if (a == null
        || b == null
        || a == b
        || one.negotiated
        || other.negotiated
        || first.price != second.price
        || first.quote
        || a.makesMarket()) {
      return;
    }

    long larger = Math.max(1, Math.max(first.quantity, second.quantity));
    long gapNs = second.movedNs - first.movedNs;
    Finding finding =
        day.finding(Rule.PREARRANGED_TRADE, a)
            .atMost("seconds_between_orders", (double) gapNs, PRE_ENTRY)
            .atMost(
                "size_difference_share",
                (double) Math.abs(first.quantity - second.quantity) / larger,
                PRE_SIZE)
            .atLeast("met_share", (double) one.quantity / larger, 0.5);
    if (!finding.holds()) {
      return;
    }

    String key = a.name.compareTo(b.name) < 0 ? a.name + '\0' + b.name : b.name + '\0' + a.name;
    Pair pair = pairs.computeIfAbsent(key, unused -> new Pair());
    pair.meetings++;
    pair.quantity += one.quantity;
    pair.unreported.addAll(List.of(one, other));
    if (pair.unreported.size() > MAX_HELD) {
      pair.unreported.subList(0, 2).clear();
    }

    double multiple = (double) one.quantity / day.market.medianOrder(a);
    double mutual = (double) pair.quantity / Math.min(volume(a), volume(b));
    if (Double.isFinite(multiple) && multiple >= limit(PRE_MEDIAN_RATIO)) {
      finding
          .atLeast("median_order_ratio", multiple, PRE_MEDIAN_RATIO)
          .note("mutual_share", mutual);
    } else {
      finding.atLeast("repeats", pair.meetings, PRE_REPEATS);
      finding.atLeast("mutual_share", mutual, PRE_MUTUAL);
    }

    if (!finding.holds()) {
      return;
    }

    finding.counterparties.add(b.name);
    for (Fill fill : pair.unreported) {
      fill.order.reported = true;
      finding.event(fill.order.entry);
    }

    finding.restsOn(pair.unreported, 1).points(15, multiple, 5, 20).points(15, mutual, 0.25, 1);
    pair.unreported.clear();
    scoreByBook(finding, first);
    day.raise(
        finding.says(
            "%s and %s entered opposite orders at %s within %s, and traded %s with each other."
                .formatted(
                    a.name,
                    b.name,
                    Words.price((double) one.price),
                    Words.duration(gapNs),
                    Words.quantity(one.quantity))));
  }

  @Override
  int size() {
    return pairs.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(pairs, Pair::new);
  }

  /** A price inside the spread keeps others out of the trade. */
  private void scoreByBook(Finding finding, Order first) {
    if (day.market.best(first.side) != Rows.NONE) {
      boolean alone = day.market.depthThrough(first.side, first.price) <= first.quantity;
      finding.note("alone_at_its_price", alone ? 1 : 0).points(alone ? 10 : -10);
    }
  }

  private static long volume(Owner owner) {
    return owner.traded(Side.BUY) + owner.traded(Side.SELL);
  }
}
