package io.tapelake.detection;

import static io.tapelake.detection.Parameter.CLOSE_AGGRESSIVE;
import static io.tapelake.detection.Parameter.CLOSE_DEVIATIONS;
import static io.tapelake.detection.Parameter.CLOSE_DIRECTION;
import static io.tapelake.detection.Parameter.CLOSE_LONG_WINDOW;
import static io.tapelake.detection.Parameter.CLOSE_MEDIAN_RATIO;
import static io.tapelake.detection.Parameter.CLOSE_MIDDLE_WINDOW;
import static io.tapelake.detection.Parameter.CLOSE_PACE;
import static io.tapelake.detection.Parameter.CLOSE_SETTLE;
import static io.tapelake.detection.Parameter.CLOSE_SHORT_WINDOW;
import static io.tapelake.detection.Parameter.CLOSE_TICKS;
import static io.tapelake.detection.Parameter.CLOSE_VOLUME_SHARE;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An owner takes much of the last minutes' volume in one direction, and the price follows. */
final class MarkingTheClose extends Detector {
  private static final List<Parameter> WINDOWS =
      List.of(CLOSE_SHORT_WINDOW, CLOSE_MIDDLE_WINDOW, CLOSE_LONG_WINDOW);

  private boolean done;

  MarkingTheClose(Day day) {
    super(day);
  }

  @Override
  void wake() {
    if (done || day.closeNs == Times.NEVER || !isDue(day.closeNs + span(CLOSE_SETTLE))) {
      return;
    }

    done = true;
    for (Owner owner : day.owners.values()) {
      Finding strongest = null;
      for (Parameter window : WINDOWS) {
        Finding finding = examine(owner, span(window));
        if (finding != null && (strongest == null || finding.score() > strongest.score())) {
          strongest = finding;
        }
      }

      if (strongest != null) {
        day.raise(strongest);
      }
    }
  }

  @Override
  int size() {
    return 0;
  }

  @Override
  public void transfer(Archive archive) {
    done = archive.flag(done);
  }

  private @Nullable Finding examine(Owner owner, long windowNs) {
    long closeNs = day.closeNs;
    long fromNs = closeNs - windowNs;
    List<Fill> all =
        owner.fills.stream()
            .filter(fill -> !fill.auction && !fill.negotiated)
            .filter(fill -> fill.tsNs() >= fromNs && fill.tsNs() <= closeNs)
            .toList();
    long total = Fill.total(all);
    if (total == 0) {
      return null;
    }

    long bought = Fill.total(all.stream().filter(fill -> fill.side() == Side.BUY).toList());
    Side side = bought * 2 >= total ? Side.BUY : Side.SELL;
    List<Fill> fills = all.stream().filter(fill -> fill.side() == side).toList();
    long quantity = Fill.total(fills);
    long aggressive = Fill.total(fills.stream().filter(fill -> fill.aggressive).toList());
    Market market = day.market;
    double share = (double) quantity / Math.max(quantity, market.volume.between(fromNs, closeNs));
    long before = market.priceBefore(fromNs);
    long last = market.trades.before(closeNs + 1);
    double move =
        ticks((double) side.sign() * (last - (before == Rows.NONE ? fills.get(0).price : before)));
    double needed =
        Math.max(limit(CLOSE_TICKS), limit(CLOSE_DEVIATIONS) * ticks(market.deviation(windowNs)));
    Finding finding =
        day.finding(Rule.MARKING_THE_CLOSE, owner)
            .note("window_seconds", Times.seconds(windowNs))
            .atLeast("volume_share", share, CLOSE_VOLUME_SHARE)
            .atLeast("direction_share", (double) quantity / total, CLOSE_DIRECTION)
            .atLeast("aggressive_share", (double) aggressive / quantity, CLOSE_AGGRESSIVE)
            .atLeast("move_ticks", last == Rows.NONE ? 0 : move, needed)
            .atLeast(
                "median_order_ratio",
                (double) quantity / market.medianOrder(owner),
                CLOSE_MEDIAN_RATIO)
            .atLeast("pace_ratio", pace(owner, side, quantity, fromNs), CLOSE_PACE);
    if (!finding.holds()) {
      return null;
    }

    List<Fill> opposite =
        owner.fills.stream()
            .filter(fill -> fill.auction && fill.side() != side && fill.tsNs() >= fromNs)
            .toList();
    opposite.forEach(fill -> finding.event(fill.event));
    finding.reference.put("close_ns", Long.toString(closeNs));
    return finding
        .restsOn(fills, limit(CLOSE_VOLUME_SHARE) / share)
        .note("opposite_auction_ratio", (double) Fill.total(opposite) / quantity)
        .points(opposite.isEmpty() ? 0 : 20)
        .points(15, share, 0.25, 0.75)
        .points(10, move / needed, 1, 3)
        // Without a feed the share is of the firm's own volume, and so too high.
        .points(market.hasBook() ? 5 : -10)
        .points(side.sign() * Long.signum(market.imbalance) < 0 ? -10 : 0)
        .says(
            "%s %s %s in the last %s, %s of the volume seen, and the price moved %s ticks its way%s."
                .formatted(
                    owner.name,
                    side.pastTense(),
                    Words.quantity(quantity),
                    Words.duration(windowNs),
                    Words.percent(share),
                    Words.number(move),
                    opposite.isEmpty()
                        ? ""
                        : " before it " + side.opposite().pastTense() + " in the auction"));
  }

  /** How much faster it traded than before. A schedule that is finishing keeps its pace. */
  private double pace(Owner owner, Side side, long quantity, long fromNs) {
    long since =
        Fill.total(
            owner.fills.stream().filter(f -> f.side() == side && f.tsNs() >= fromNs).toList());
    long windowNs = day.closeNs - fromNs;
    double earlier = (double) (owner.traded(side) - since);
    long earlierNs = Math.max(windowNs, fromNs - owner.firstFillNs());
    return (double) quantity / windowNs / (earlier / earlierNs);
  }
}
