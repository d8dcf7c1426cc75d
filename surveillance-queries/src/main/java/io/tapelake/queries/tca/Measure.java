package io.tapelake.queries.tca;

import java.util.Locale;

/** Everything that is summed over fills and orders. The columns of {@code tca} follow from it. */
public enum Measure {
  QUANTITY(Kind.SUM, "What was ordered"),
  FILLED_QUANTITY(Kind.SUM, "What was filled"),
  NOTIONAL(Kind.SUM, "The value of the fills"),
  FILLS(Kind.COUNT, "How many fills stand"),
  FILL_RATE(Kind.RATIO, "Filled over ordered"),
  PARTICIPATION(Kind.RATIO, "Filled over the market's volume from arrival to the end"),
  ARRIVAL_SLIPPAGE_BPS(Kind.BPS, "Cost against the mid at arrival"),
  VWAP_SLIPPAGE_BPS(Kind.BPS, "Cost against the market's VWAP from arrival to the end"),
  DELAY_COST(Kind.SUM, "Of the shortfall, the move from decision to arrival on what was filled"),
  EXECUTION_COST(Kind.SUM, "Of the shortfall, the fills against the mid at arrival"),
  OPPORTUNITY_COST(Kind.SUM, "Of the shortfall, the move to the end on what was not filled"),
  EXPLICIT_COST(Kind.SUM, "Of the shortfall, the stated fees"),
  SHORTFALL(Kind.SUM, "Implementation shortfall: the sum of its four parts"),
  SHORTFALL_BPS(Kind.BPS, "The shortfall over the order's value at the decision price"),
  FEES(Kind.SUM, "The fees that the fills state; null if none does"),
  EFFECTIVE_SPREAD_BPS(Kind.BPS, "Twice the cost against the mid before each fill"),
  REALISED_SPREAD_BPS(Kind.BPS, "Twice the cost against the mid 5 minutes after each fill"),
  PRICE_IMPACT_BPS(Kind.BPS, "Twice the mid's move in the 5 minutes after each fill"),
  MARKOUT_100MS_BPS(Kind.BPS, "Gain against the mid 100 ms after each fill"),
  MARKOUT_1S_BPS(Kind.BPS, "Gain against the mid a second after each fill"),
  MARKOUT_5S_BPS(Kind.BPS, "Gain against the mid 5 seconds after each fill"),
  MARKOUT_1M_BPS(Kind.BPS, "Gain against the mid a minute after each fill"),
  MARKOUT_5M_BPS(Kind.BPS, "Gain against the mid 5 minutes after each fill"),
  PASSIVE_RATE(Kind.RATIO, "The share of notional that added liquidity, where that is stated"),
  CHILD_ORDERS(Kind.COUNT, "How many orders were worked; 1 for an order with no children"),
  CHILD_SIZE(Kind.RATIO, "Their mean size"),
  CHILD_FILL_RATE(Kind.RATIO, "What they filled over their sizes"),
  CHILD_CANCEL_RATE(Kind.RATIO, "The share of them that were cancelled or expired"),
  CHILD_REPLACES(Kind.COUNT, "How often they were replaced"),
  CHILD_REJECTS(Kind.COUNT, "How many were rejected"),
  CHILD_LIFE_MS(Kind.RATIO, "The mean life of those that began and ended that day");

  /** How a measure's sums are shown. */
  public enum Kind {
    COUNT,
    SUM,
    RATIO,
    BPS
  }

  private final Kind kind;
  private final String description;

  Measure(Kind kind, String description) {
    this.kind = kind;
    this.description = description;
  }

  public String columnName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public Kind kind() {
    return kind;
  }

  public String description() {
    return description;
  }

  public boolean isWeighted() {
    return kind == Kind.RATIO || kind == Kind.BPS;
  }

  /** False for what counts the unfilled part of a parent order, which went to no venue. */
  public boolean isByVenue() {
    return switch (this) {
      case QUANTITY, FILL_RATE, SHORTFALL, SHORTFALL_BPS -> false;
      case DELAY_COST, EXECUTION_COST, OPPORTUNITY_COST, EXPLICIT_COST -> false;
      default -> true;
    };
  }
}
