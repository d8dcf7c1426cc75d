package io.tapelake.detection;

import static io.tapelake.detection.Parameter.MOMENTUM_BURST;
import static io.tapelake.detection.Parameter.MOMENTUM_LEVELS;
import static io.tapelake.detection.Parameter.MOMENTUM_MEDIAN_RATIO;
import static io.tapelake.detection.Parameter.MOMENTUM_UNWIND;
import static io.tapelake.detection.Parameter.MOMENTUM_UNWOUND;
import static io.tapelake.detection.Parameter.MOMENTUM_VOLUME;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An owner sweeps several levels, others carry the move on, and the owner unwinds at a profit. */
final class MomentumIgnition extends Detector {
  private static final int MAX_FILLS = 500;
  private final Map<String, Burst> bursts = new LinkedHashMap<>();

  private static final class Burst implements Stored {
    final List<Fill> sweep = new ArrayList<>();
    final List<Fill> unwind = new ArrayList<>();
    double share;
    int levels;

    Fill last() {
      return sweep.get(sweep.size() - 1);
    }

    @Override
    public void transfer(Archive archive) {
      archive.all(sweep, Fill::new);
      archive.all(unwind, Fill::new);
      share = archive.real(share);
      levels = archive.count(levels);
    }
  }

  MomentumIgnition(Day day) {
    super(day);
  }

  @Override
  void filled(Fill fill) {
    Owner owner = fill.order.party.owner;
    if (owner == null || fill.auction || fill.negotiated) {
      return;
    }

    Burst burst = bursts.get(key(owner, fill.side().opposite()));
    if (burst != null && nowNs() - burst.last().tsNs() <= span(MOMENTUM_UNWIND)) {
      burst.unwind.add(fill);
      judge(owner, burst);
    }

    if (fill.aggressive) {
      watch(owner, fill.side());
    }
  }

  @Override
  void wake() {
    bursts.values().removeIf(burst -> nowNs() - burst.last().tsNs() > span(MOMENTUM_UNWIND));
  }

  @Override
  int size() {
    return bursts.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(bursts, Burst::new);
  }

  private void watch(Owner owner, Side side) {
    List<Fill> sweep = new ArrayList<>();
    int levels = 0;
    long nearest = 0;
    for (Iterator<Fill> fills = owner.fills.descendingIterator(); fills.hasNext(); ) {
      Fill fill = fills.next();
      if (fill.tsNs() < nowNs() - span(MOMENTUM_BURST) || sweep.size() == MAX_FILLS) {
        break;
      }

      if (fill.side() == side && fill.aggressive) {
        sweep.add(fill);
        // Walking back, a level counts only if the sweep climbed from it.
        if (levels == 0 || side.sign() * (nearest - fill.price) > 0) {
          levels++;
          nearest = fill.price;
        }
      }
    }

    if (levels < limit(MOMENTUM_LEVELS) || sweep.isEmpty()) {
      return;
    }

    Collections.reverse(sweep);
    long quantity = Fill.total(sweep);
    long volume = day.market.volume.since(sweep.get(0).tsNs());
    double share = (double) quantity / Math.max(quantity, volume);
    if (share >= limit(MOMENTUM_VOLUME)) {
      Burst burst = new Burst();
      burst.sweep.addAll(sweep);
      burst.share = share;
      burst.levels = levels;
      bursts.put(key(owner, side), burst);
    }
  }

  private void judge(Owner owner, Burst burst) {
    Side side = burst.last().side();
    long quantity = Fill.total(burst.sweep);
    long unwound = Fill.total(burst.unwind);
    double entry = Fill.averagePrice(burst.sweep);
    double exit = Fill.averagePrice(burst.unwind);
    double profit = ticks(side.sign() * (exit - entry));
    Finding finding =
        day.finding(Rule.MOMENTUM_IGNITION, owner)
            .atLeast("volume_share", burst.share, MOMENTUM_VOLUME)
            .atLeast("levels", burst.levels, MOMENTUM_LEVELS)
            .atLeast("unwound_share", (double) unwound / Math.max(1, quantity), MOMENTUM_UNWOUND)
            .atMost("seconds_to_unwind", (double) (nowNs() - burst.last().tsNs()), MOMENTUM_UNWIND)
            .atLeast("profit_ticks", profit, 0.01)
            .atLeast(
                "median_order_ratio",
                (double) quantity / day.market.medianOrder(owner),
                MOMENTUM_MEDIAN_RATIO);
    if (!finding.holds() || quantity == 0 || owner.makesMarket()) {
      return;
    }

    bursts.remove(key(owner, side));
    long startNs = burst.sweep.get(0).tsNs();
    boolean planned =
        burst.unwind.stream().anyMatch(f -> f.order.watched && f.order.enteredNs() <= startNs);
    double extension =
        ticks((double) side.sign() * (day.market.trades.latest() - burst.last().price));
    burst.sweep.forEach(fill -> finding.event(fill.event));
    List<Fill> all = new ArrayList<>(burst.sweep);
    all.addAll(burst.unwind);
    finding
        .restsOn(all, 0.75)
        .note("exit_placed_beforehand", planned ? 1 : 0)
        .points(planned ? 15 : 0)
        .points(15, profit, 0, 5);
    if (day.market.hasBook() && day.market.trades.latest() != Rows.NONE) {
      finding.note("extension_ticks", extension).points(-10).points(25, extension, 0, 3);
    }

    day.raise(
        finding.says(
            "%s %s %s through %s at %s on average, and within %s %s %s at %s."
                .formatted(
                    owner.name,
                    side.pastTense(),
                    Words.quantity(quantity),
                    Words.count(burst.levels, "level"),
                    Words.price(entry),
                    Words.duration(nowNs() - burst.last().tsNs()),
                    side.opposite().pastTense(),
                    Words.quantity(unwound),
                    Words.price(exit))));
  }

  private static String key(Owner owner, Side side) {
    return side.word() + ' ' + owner.name;
  }
}
