package io.tapelake.detection;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An instrument's reference data on one date, with defaults where there is none. */
final class Terms implements Stored {
  private final Map<String, String> described = new TreeMap<>();
  private BigDecimal pointValue = BigDecimal.ONE;
  private long tick = 1;
  private @Nullable String currency;

  static Terms of(Reference.@Nullable Instrument known, Parameters parameters) {
    Reference.Instrument instrument =
        known == null ? new Reference.Instrument(null, null, null, null) : known;
    BigDecimal scale = positive(instrument.priceScale(), BigDecimal.ONE);
    BigDecimal multiplier = positive(instrument.multiplier(), BigDecimal.ONE);
    BigDecimal tick = positive(instrument.tickSize(), parameters.exact(Parameter.TICK_SIZE));
    Terms terms = new Terms();
    terms.pointValue = multiplier.multiply(scale);
    terms.currency = instrument.currency();
    terms.tick =
        Math.max(
            1,
            tick.divide(scale, Decimals.SCALE, RoundingMode.HALF_UP).unscaledValue().longValue());
    terms.described.put(
        instrument.tickSize() == null ? "assumed_tick_size" : "tick_size", tick.toPlainString());
    terms.described.put("multiplier", multiplier.toPlainString());
    terms.described.put("price_scale", scale.toPlainString());
    return terms;
  }

  /** Of stored prices. */
  long tick() {
    return tick;
  }

  BigDecimal pointValue() {
    return pointValue;
  }

  /** The currency that an event states, else the instrument's. */
  @Nullable String currency(@Nullable String stated) {
    return stated == null ? currency : stated;
  }

  void describe(Map<String, String> reference) {
    reference.putAll(described);
  }

  @Override
  public void transfer(Archive archive) {
    archive.texts(described);
    pointValue = archive.decimal(pointValue);
    tick = archive.number(tick);
    currency = archive.optionalText(currency);
  }

  private static BigDecimal positive(@Nullable BigDecimal value, BigDecimal fallback) {
    return value != null && value.signum() > 0 ? value : fallback;
  }
}
