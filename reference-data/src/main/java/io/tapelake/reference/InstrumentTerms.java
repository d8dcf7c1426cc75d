package io.tapelake.reference;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What is known of an instrument on one day. */
public record InstrumentTerms(
    @Nullable BigDecimal tickSize,
    @Nullable BigDecimal multiplier,
    @Nullable BigDecimal priceScale,
    @Nullable String currency) {}
