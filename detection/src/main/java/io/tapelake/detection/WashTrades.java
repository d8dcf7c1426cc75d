package io.tapelake.detection;

import static io.tapelake.detection.Parameter.WASH_MEDIAN_RATIO;
import static io.tapelake.detection.Parameter.WASH_NET;
import static io.tapelake.detection.Parameter.WASH_ROUND_TRIPS;
import static io.tapelake.detection.Parameter.WASH_SIZE;
import static io.tapelake.detection.Parameter.WASH_TICKS;
import static io.tapelake.detection.Parameter.WASH_UNRELATED;
import static io.tapelake.detection.Parameter.WASH_VOLUME_SHARE;
import static io.tapelake.detection.Parameter.WASH_WINDOW;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An owner trades with itself, or buys and sells alike so that nothing changes hands. */
final class WashTrades extends Detector {
  private static final int MAX_HELD = 200;
  private final Map<String, History> histories = new LinkedHashMap<>();

  private static final class History implements Stored {
    /** Both sides of each self-trade between unrelated strategies. */
    final List<Fill> unrelated = new ArrayList<>();

    /** Fills since the owner was last flat, within the window. */
    final List<Fill> open = new ArrayList<>();

    /** The fills of round trips that have not been reported. */
    final List<Fill> trips = new ArrayList<>();

    int tripCount;

    @Override
    public void transfer(Archive archive) {
      archive.all(unrelated, Fill::new);
      archive.all(open, Fill::new);
      archive.all(trips, Fill::new);
      tripCount = archive.count(tripCount);
    }
  }

  WashTrades(Day day) {
    super(day);
  }

  @Override
  void matched(Fill first, Fill second) {
    Owner owner = first.order.party.owner;
    if (owner == null || owner != second.order.party.owner) {
      return;
    }

    History history = history(owner);
    history.open.remove(first);
    if (first.negotiated || second.negotiated) {
      return;
    }

    Order a = first.order;
    Order b = second.order;
    boolean oneMind = Rows.same(a.trader, b.trader) || Rows.same(a.algorithm, b.algorithm);
    boolean unrelated = !oneMind && Rows.differ(a.desk, b.desk);
    List<Fill> fills = List.of(first, second);
    Finding finding = day.finding(Rule.WASH_TRADE, owner);
    if (unrelated) {
      history.unrelated.addAll(fills);
      fills = history.unrelated;
      finding
          .atLeast("self_trades", fills.size() / 2.0, WASH_UNRELATED)
          .atLeast("volume_share", shareOfVolume(fills) / 2, WASH_VOLUME_SHARE)
          .points(-15);
    } else {
      finding
          .atLeast("self_trades", 1, 1)
          .note("volume_share", shareOfVolume(fills) / 2)
          .points(oneMind ? 20 : 5);
    }

    if (finding.holds()) {
      String sides = oneMind ? "one trader or algorithm" : "the same or an unknown desk";
      raise(
          finding.restsOn(fills, 1),
          fills,
          "%s traded %s with itself at %s, between orders of %s."
              .formatted(
                  owner.name,
                  Words.quantity(Fill.total(fills) / 2),
                  Words.price(Fill.averagePrice(fills)),
                  unrelated ? "different desks" : sides));
      history.unrelated.removeIf(fill -> unrelated);
    }
  }

  /** Takes a fill that is not the second side of a self-trade. */
  @Override
  void filled(Fill fill) {
    Owner owner = fill.order.party.owner;
    if (owner == null || fill.auction || fill.negotiated || owner.makesMarket()) {
      return;
    }

    History history = history(owner);
    List<Fill> open = history.open;
    // A ring of pre-arranged trades leaves each member flat, but it is one episode.
    open.removeIf(
        old -> old.quantity == 0 || old.order.reported || old.tsNs() < nowNs() - span(WASH_WINDOW));
    if (fill.other != null && fill.other.order.party.owner == owner) {
      return;
    }

    open.add(fill);
    if (open.size() > MAX_HELD) {
      open.remove(0);
    }

    List<Fill> buys = open.stream().filter(each -> each.side() == Side.BUY).toList();
    List<Fill> sells = open.stream().filter(each -> each.side() == Side.SELL).toList();
    long bought = Fill.total(buys);
    long sold = Fill.total(sells);
    if (bought == 0 || sold == 0) {
      return;
    }

    double gap = ticks(Fill.averagePrice(sells) - Fill.averagePrice(buys));
    double difference = (double) Math.abs(bought - sold) / Math.max(bought, sold);
    Finding finding =
        day.finding(Rule.WASH_TRADE, owner)
            .atMost("size_difference_share", difference, WASH_SIZE)
            .atMost("net_share", (double) Math.abs(bought - sold) / (bought + sold), WASH_NET)
            .atMost("price_difference_ticks", Math.rint(Math.abs(gap) * 1e6) / 1e6, WASH_TICKS)
            .atLeast(
                "median_order_ratio",
                (double) Math.min(bought, sold) / day.market.medianOrder(owner),
                WASH_MEDIAN_RATIO);
    if (!finding.holds()) {
      return;
    }

    history.trips.addAll(open);
    history.tripCount++;
    open.clear();
    List<Fill> fills = history.trips;
    double share = shareOfVolume(fills) / 2;
    if (share >= limit(WASH_VOLUME_SHARE)) {
      finding.atLeast("volume_share", share, WASH_VOLUME_SHARE);
    } else {
      finding.atLeast("round_trips", history.tripCount, WASH_ROUND_TRIPS);
    }

    if (finding.holds()) {
      raise(
          finding.restsOn(fills, 0.95),
          fills,
          "%s bought and sold about %s at about %s, and was left where it began."
              .formatted(
                  owner.name,
                  Words.quantity(Fill.total(fills) / 2),
                  Words.price(Fill.averagePrice(fills))));
      fills.clear();
    }
  }

  @Override
  void wake() {
    for (History history : histories.values()) {
      history.open.removeIf(fill -> fill.tsNs() < nowNs() - span(WASH_WINDOW));
    }

    histories.values().removeIf(h -> h.open.isEmpty() && h.unrelated.isEmpty() && h.tripCount == 0);
  }

  @Override
  int size() {
    return histories.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(histories, History::new);
  }

  private void raise(Finding finding, List<Fill> fills, String sentence) {
    if (day.market.hasBook()) {
      finding.points(-5).points(20, shareOfVolume(fills) / 2, 0, limit(WASH_VOLUME_SHARE));
    }

    day.raise(finding.says(sentence));
  }

  private double shareOfVolume(List<Fill> fills) {
    return (double) Fill.total(fills) / Math.max(Fill.total(fills) / 2, day.market.volume.latest());
  }

  private History history(Owner owner) {
    return histories.computeIfAbsent(owner.name, name -> new History());
  }
}
