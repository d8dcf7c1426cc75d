package io.tapelake.queries.tca;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Order;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * The analysis of one parent order on one trading date. Prices are as stored.
 *
 * @param parties {@link #PARTIES}, each the parent's or else its first child's to have one
 * @param currency that of the amounts
 * @param venues the part of the costs at each venue; the empty text stands for none
 */
public record ParentCost(
    LocalDate tradingDate,
    String symbol,
    Order order,
    Map<Column, String> parties,
    @Nullable String currency,
    long arrivalNs,
    long endNs,
    Benchmarks benchmarks,
    Costs costs,
    SortedMap<String, Costs> venues,
    SortedSet<String> flags) {

  public static final List<Column> PARTIES =
      List.of(Column.CLIENT_ID, Column.ACCOUNT, Column.TRADER, Column.DESK, Column.ALGO_ID);

  /**
   * The prices that are compared.
   *
   * @param decisionSource STATED, RECEIPT or ARRIVAL
   */
  public record Benchmarks(
      @Nullable BigDecimal decisionPrice,
      @Nullable String decisionSource,
      @Nullable BigDecimal arrivalPrice,
      @Nullable BigDecimal averagePrice,
      @Nullable BigDecimal vwap,
      @Nullable BigDecimal endPrice) {}
}
