package io.tapelake.queries.derived;

import io.tapelake.events.Decimals;
import io.tapelake.queries.day.Feed;
import io.tapelake.queries.day.Print;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A venue's trades in one symbol and one minute. Prices count hundred-millionths. */
record Bar(
    Feed feed,
    long minuteNs,
    long open,
    long high,
    long low,
    long close,
    BigDecimal volume,
    BigDecimal notional,
    long trades) {
  private static final long MINUTE_NS = Duration.ofMinutes(1).toNanos();

  /** Takes the prints in order of time. */
  static Collection<Bar> of(List<Print> prints) {
    Map<List<Object>, Bar> bars = new LinkedHashMap<>();
    for (Print print : prints) {
      long price = print.price();
      BigDecimal size = Decimals.toBigDecimal(print.quantity());
      BigDecimal value = size.multiply(Decimals.toBigDecimal(price));
      Bar bar =
          new Bar(print.feed(), minuteOf(print.tsNs()), price, price, price, price, size, value, 1);
      bars.merge(List.of(bar.feed, bar.minuteNs), bar, Bar::then);
    }

    return bars.values();
  }

  static long minuteOf(long tsNs) {
    return tsNs - Math.floorMod(tsNs, MINUTE_NS);
  }

  BigDecimal vwap() {
    return notional.divide(volume, Decimals.SCALE, RoundingMode.HALF_EVEN);
  }

  private Bar then(Bar later) {
    return new Bar(
        feed,
        minuteNs,
        open,
        Math.max(high, later.high),
        Math.min(low, later.low),
        later.close,
        volume.add(later.volume),
        notional.add(later.notional),
        trades + later.trades);
  }
}
