package io.tapelake.queries.evidence;

import io.tapelake.detection.Side;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** One side of the market over a chart's times, taking all venues together. */
final class MarketSeries {
  private static final int SAMPLES = 2_000;

  private MarketSeries() {}

  /** The best price from each time on, or NaN while there is none. */
  static NavigableMap<Long, Double> best(Activity activity, Side side) {
    return sample(
        activity,
        side,
        sides ->
            sides.stream()
                .filter(levels -> !levels.isEmpty())
                .map(levels -> levels.firstKey().doubleValue())
                .max(Comparator.comparingDouble(price -> side.sign() * price))
                .orElse(Double.NaN));
  }

  /** The size that is displayed at the scale's prices. */
  static NavigableMap<Long, Double> depth(Activity activity, Side side, Scale prices) {
    BigDecimal worst = BigDecimal.valueOf(side == Side.BUY ? prices.low() : prices.high());
    return sample(
        activity,
        side,
        sides ->
            sides.stream()
                .flatMap(levels -> levels.headMap(worst, true).values().stream())
                .mapToDouble(level -> level.quantity().doubleValue())
                .sum());
  }

  private static NavigableMap<Long, Double> sample(
      Activity activity,
      Side side,
      ToDoubleFunction<List<NavigableMap<BigDecimal, Ladders.Level>>> measure) {
    Ladders ladders = new Ladders(activity.contents);
    long step = (activity.toNs - activity.fromNs) / SAMPLES + 1;
    NavigableMap<Long, Double> series = new TreeMap<>();
    for (long ns = activity.fromNs;
        ns <= activity.toNs;
        ns = Math.max(ns + step, ladders.nextNs())) {
      series.put(
          ns,
          measure.applyAsDouble(
              ladders.at(ns).values().stream()
                  .map(ladder -> side == Side.BUY ? ladder.bids() : ladder.offers())
                  .toList()));
    }

    return series;
  }
}
