package io.tapelake.queries.evidence;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Places the values from {@code low} to {@code high} on the pixels from one to another. */
record Scale(double low, double high, double fromPixel, double toPixel) {
  /** Values outside the range go to its ends. */
  double at(double value) {
    double share = Math.max(0, Math.min(1, (value - low) / (high - low)));
    return fromPixel + share * (toPixel - fromPixel);
  }

  boolean has(double value) {
    return value >= low && value <= high;
  }

  /** Round values, at most about so many. */
  List<BigDecimal> ticks(int most) {
    double least = (high - low) / most;
    BigDecimal power = BigDecimal.ONE.scaleByPowerOfTen((int) Math.floor(Math.log10(least)));
    BigDecimal step =
        Stream.of(1, 2, 5)
            .map(times -> power.multiply(BigDecimal.valueOf(times)))
            .filter(each -> each.doubleValue() >= least)
            .findFirst()
            .orElse(power.scaleByPowerOfTen(1));

    List<BigDecimal> ticks = new ArrayList<>();
    BigDecimal tick = BigDecimal.valueOf(low).divide(step, 0, RoundingMode.CEILING).multiply(step);
    for (; tick.doubleValue() <= high && ticks.size() <= most; tick = tick.add(step)) {
      ticks.add(tick);
    }

    return ticks;
  }
}
