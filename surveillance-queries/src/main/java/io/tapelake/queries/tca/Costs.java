package io.tapelake.queries.tca;

import static java.util.Objects.requireNonNull;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The measures of some orders in one currency. Sums are exact, and only results are rounded. */
public final class Costs {
  /** The digits after the point of a ratio or of basis points. */
  public static final int RATIO_SCALE = 6;

  private static final BigDecimal BASIS_POINTS = BigDecimal.valueOf(10_000);

  private final Map<Measure, BigDecimal> sums = new EnumMap<>(Measure.class);
  private final Map<Measure, BigDecimal> weights = new EnumMap<>(Measure.class);

  /** Null where nothing could be measured. */
  public @Nullable BigDecimal value(Measure measure) {
    BigDecimal sum = sums.get(measure);
    if (sum == null) {
      return measure.kind() == Measure.Kind.COUNT ? BigDecimal.ZERO : null;
    }

    return switch (measure.kind()) {
      case COUNT -> sum;
      case SUM -> rounded(sum);
      case RATIO -> ratio(sum, measure);
      case BPS -> ratio(sum.multiply(BASIS_POINTS), measure);
    };
  }

  /** What a ratio was divided by, which is its weight in any mean of several. */
  public @Nullable BigDecimal weight(Measure measure) {
    BigDecimal weight = weights.get(measure);
    return weight == null ? null : rounded(weight);
  }

  static BigDecimal rounded(BigDecimal amount) {
    return amount.setScale(Decimals.SCALE, RoundingMode.HALF_EVEN);
  }

  BigDecimal sum(Measure measure) {
    return sums.getOrDefault(measure, BigDecimal.ZERO);
  }

  void count(Measure measure, long count) {
    add(measure, BigDecimal.valueOf(count));
  }

  void add(Measure measure, BigDecimal amount) {
    sums.merge(measure, amount, BigDecimal::add);
  }

  /** A price may be negative, and a weight may not. */
  void add(Measure measure, BigDecimal amount, BigDecimal weight) {
    if (weight.signum() != 0) {
      add(measure, amount);
      weights.merge(measure, weight.abs(), BigDecimal::add);
    }
  }

  void addAll(Costs other) {
    other.sums.forEach(this::add);
    other.weights.forEach((measure, weight) -> weights.merge(measure, weight, BigDecimal::add));
  }

  /** Takes a measure back, to put another in its place. */
  void remove(Measure measure) {
    sums.remove(measure);
    weights.remove(measure);
  }

  private BigDecimal ratio(BigDecimal sum, Measure measure) {
    return sum.divide(requireNonNull(weights.get(measure)), RATIO_SCALE, RoundingMode.HALF_EVEN);
  }
}
