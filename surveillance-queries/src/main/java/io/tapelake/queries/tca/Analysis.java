package io.tapelake.queries.tca;

import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Order;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Works out the costs of one parent order. */
final class Analysis {
  private static final BigDecimal TWO = BigDecimal.valueOf(2);
  private static final Duration REALISED_AFTER = Duration.ofMinutes(5);
  private static final Map<Measure, Duration> MARKOUTS =
      Map.of(
          Measure.MARKOUT_100MS_BPS, Duration.ofMillis(100),
          Measure.MARKOUT_1S_BPS, Duration.ofSeconds(1),
          Measure.MARKOUT_5S_BPS, Duration.ofSeconds(5),
          Measure.MARKOUT_1M_BPS, Duration.ofMinutes(1),
          Measure.MARKOUT_5M_BPS, Duration.ofMinutes(5));

  private record Fill(Execution execution, BigDecimal price, BigDecimal quantity, long tsNs) {}

  private final Family family;
  private final Tape tape;
  private final Fees fees;
  private final Setting setting;
  private final BigDecimal sign;
  private final SortedSet<String> flags = new TreeSet<>();
  private final SortedMap<String, Costs> venues = new TreeMap<>();
  private final List<Fill> fills = new ArrayList<>();
  private BigDecimal filled = BigDecimal.ZERO;

  /** The sum of price times quantity, in stored prices. */
  private BigDecimal paid = BigDecimal.ZERO;

  Analysis(Family family, Tape tape, Fees fees, Setting setting) {
    this.family = family;
    this.tape = tape;
    this.fees = fees;
    this.setting = setting;
    this.sign = BigDecimal.valueOf(family.parent().sign());
  }

  ParentCost run() {
    family.fills().forEach(this::addOrder);
    Order parent = family.parent();
    boolean hasArrived = parent.isNew() || parent.firstType().equals("RESTATED");
    long arrivalNs = hasArrived || parent.firstType().isEmpty() ? family.startNs() : Order.NEVER;
    long endNs = endNs(arrivalNs);
    long lastNs = fills.stream().mapToLong(Fill::tsNs).reduce(endNs, Math::max);
    long firstNs = fills.stream().mapToLong(Fill::tsNs).reduce(arrivalNs, Order::earlier);

    // The interval takes in every fill, such as a closing auction's just after the close.
    long fromNs = arrivalNs == Order.NEVER || endNs == Order.NEVER ? Order.NEVER : firstNs;
    Tape.Volume market = tape.volume(setting.feeds(), fromNs, lastNs);
    BigDecimal vwap = mean(market.notional(), market.quantity());
    BigDecimal arrival = tape.midBefore(setting.feeds(), arrivalNs);
    for (Fill fill : fills) {
      measure(fill, arrival, vwap);
    }

    Costs costs = new Costs();
    venues.forEach(
        (venue, there) -> {
          there.add(
              Measure.PARTICIPATION,
              there.sum(Measure.FILLED_QUANTITY),
              tape.volume(setting.feedsOf(venue), fromNs, lastNs).quantity());
          costs.addAll(there);
        });
    costs.remove(Measure.PARTICIPATION);
    costs.add(Measure.PARTICIPATION, filled, market.quantity());

    ParentCost.Benchmarks prices =
        benchmarks(arrivalNs, arrival, vwap, tape.midBefore(setting.feeds(), endNs));
    BigDecimal quantity = parent.quantity();
    if (quantity != null) {
      costs.add(Measure.QUANTITY, quantity);
      costs.add(Measure.FILL_RATE, filled, quantity);
      shortfall(costs, quantity.max(filled), prices);
    }

    flag("OVERFILLED", quantity != null && filled.compareTo(quantity) > 0);
    flag("PARENT_NOT_SEEN", parent.firstType().isEmpty());
    flag("START_NOT_SEEN", !hasArrived && !parent.firstType().isEmpty());
    flag("CARRIED_OVER", parent.firstType().equals("RESTATED"));
    flag("OPEN", isOpen());
    flag("PARENT_FILLS_LEFT_OUT", family.hasEchoes());
    flag("CURRENCY_ASSUMED", setting.isCurrencyAssumed());
    flag("NO_MARKET_DATA", setting.feeds().isEmpty());
    noteFeedsAt(Math.max(firstNs, lastNs));
    return new ParentCost(
        setting.date(),
        setting.symbol(),
        parent,
        parties(),
        setting.amountCurrency(),
        arrivalNs,
        endNs,
        prices,
        costs,
        venues,
        flags);
  }

  private void addOrder(Order order, List<Execution> executions) {
    BigDecimal before = filled;
    String venue = order.text(Column.VENUE);
    for (Execution execution : executions) {
      addFill(execution, execution.venue() == null ? venue : execution.venue());
    }

    Costs costs = at(venue);
    BigDecimal size = order.quantity();
    boolean isCancelled = order.ending().equals("CANCEL") || order.ending().equals("EXPIRE");
    costs.count(Measure.CHILD_ORDERS, 1);
    costs.count(Measure.CHILD_REPLACES, order.replaces());
    costs.count(Measure.CHILD_REJECTS, order.ending().equals("REJECT") ? 1 : 0);
    costs.add(
        Measure.CHILD_CANCEL_RATE, isCancelled ? BigDecimal.ONE : BigDecimal.ZERO, BigDecimal.ONE);
    if (size != null) {
      costs.add(Measure.CHILD_SIZE, size, BigDecimal.ONE);
      costs.add(Measure.CHILD_FILL_RATE, filled.subtract(before), size);
    }

    if (order.isNew() && order.startNs() != Order.NEVER && order.endNs() != Order.NEVER) {
      BigDecimal life = BigDecimal.valueOf(order.endNs() - order.startNs(), 6);
      costs.add(Measure.CHILD_LIFE_MS, life, BigDecimal.ONE);
    }
  }

  private void addFill(Execution execution, @Nullable String venue) {
    BigDecimal price = execution.price();
    BigDecimal quantity = execution.quantity();
    String currency = execution.currency();
    if (price == null
        || quantity == null
        || (currency != null && !currency.equals(setting.priceCurrency()))) {
      flags.add("FILL_LEFT_OUT");
      return;
    }

    Execution placed = execution.at(venue);
    fills.add(new Fill(placed, price, quantity, tape.timeOf(placed)));
    this.filled = filled.add(quantity);
    this.paid = paid.add(price.multiply(quantity));
    flag("BROKEN_ON_FEED", tape.hasBroken(placed));
  }

  private boolean isOpen() {
    BigDecimal quantity = family.parent().quantity();
    return family.endNs() == Order.NEVER && (quantity == null || filled.compareTo(quantity) < 0);
  }

  /** An order that outlives the close is judged there. */
  private long endNs(long arrivalNs) {
    long closeNs = setting.closeNs(null);
    boolean isBeforeClose = closeNs != Order.NEVER && arrivalNs < closeNs;
    if (isOpen()) {
      return isBeforeClose ? closeNs : Order.NEVER;
    }

    long endNs =
        family.endNs() == Order.NEVER
            ? fills.stream().mapToLong(Fill::tsNs).max().orElse(Order.NEVER)
            : family.endNs();
    return isBeforeClose ? Math.min(endNs, closeNs) : endNs;
  }

  private void measure(Fill fill, @Nullable BigDecimal arrival, @Nullable BigDecimal vwap) {
    Costs costs = at(fill.execution().venue());
    BigDecimal price = fill.price();
    BigDecimal units = fill.quantity().multiply(setting.unit());
    BigDecimal notional = units.multiply(price);
    costs.count(Measure.FILLS, 1);
    costs.add(Measure.FILLED_QUANTITY, fill.quantity());
    costs.add(Measure.NOTIONAL, notional);
    compare(costs, Measure.ARRIVAL_SLIPPAGE_BPS, units, price, arrival, arrival);
    compare(costs, Measure.VWAP_SLIPPAGE_BPS, units, price, vwap, vwap);
    MARKOUTS.forEach(
        (measure, horizon) ->
            compare(costs, measure, units, midAfter(fill, horizon), price, price));

    String liquidity = requireNonNullElse(fill.execution().liquidity(), "");
    if (liquidity.equals("ADDED") || liquidity.equals("REMOVED")) {
      BigDecimal passive = liquidity.equals("ADDED") ? notional.abs() : BigDecimal.ZERO;
      costs.add(Measure.PASSIVE_RATE, passive, notional);
    }

    // An auction crosses no spread.
    BigDecimal mid = tape.midBefore(setting.feeds(), fill.tsNs());
    if (mid != null && !liquidity.equals("AUCTION")) {
      BigDecimal later = midAfter(fill, REALISED_AFTER);
      spread(costs, Measure.EFFECTIVE_SPREAD_BPS, units, price.subtract(mid), mid);
      if (later != null) {
        spread(costs, Measure.REALISED_SPREAD_BPS, units, price.subtract(later), mid);
        spread(costs, Measure.PRICE_IMPACT_BPS, units, later.subtract(mid), mid);
      }
    }

    Fees.Charge charge = fees.of(fill.execution());
    if (charge != null) {
      if (charge.isRead()
          && charge.currencies().stream().allMatch(name -> name.equals(setting.amountCurrency()))) {
        costs.add(Measure.FEES, charge.flat().add(charge.perUnit().multiply(fill.quantity())));
      } else {
        flags.add("FEES_LEFT_OUT");
      }
    }
  }

  private void compare(
      Costs costs,
      Measure measure,
      BigDecimal units,
      @Nullable BigDecimal price,
      @Nullable BigDecimal against,
      @Nullable BigDecimal base) {
    if (price != null && against != null && base != null) {
      costs.add(measure, signed(units, price.subtract(against)), units.multiply(base));
    }
  }

  private void spread(
      Costs costs, Measure measure, BigDecimal units, BigDecimal half, BigDecimal mid) {
    costs.add(measure, signed(units, half.multiply(TWO)), units.multiply(mid));
  }

  private @Nullable BigDecimal midAfter(Fill fill, Duration horizon) {
    long tsNs = fill.tsNs() + horizon.toNanos();
    long closeNs = setting.closeNs(fill.execution().venue());
    if (fill.tsNs() == Order.NEVER || (closeNs != Order.NEVER && tsNs > closeNs)) {
      return null;
    }

    noteFeedsAt(tsNs);
    return tape.midAt(setting.feeds(), tsNs);
  }

  private void noteFeedsAt(long tsNs) {
    flag("MARKET_DATA_ENDS", !tape.hasReached(setting.feeds(), tsNs));
    flag("INCOMPLETE_BOOK", !tape.isCompleteAt(setting.feeds(), tsNs));
  }

  private ParentCost.Benchmarks benchmarks(
      long arrivalNs,
      @Nullable BigDecimal arrival,
      @Nullable BigDecimal vwap,
      @Nullable BigDecimal end) {
    Order parent = family.parent();
    BigDecimal decision = parent.decisionPrice();
    String source = "STATED";
    if (decision == null && parent.receivedNs() < arrivalNs) {
      decision = tape.midBefore(setting.feeds(), parent.receivedNs());
      source = "RECEIPT";
    }

    if (decision == null) {
      decision = arrival;
      source = "ARRIVAL";
    }

    return new ParentCost.Benchmarks(
        decision, decision == null ? null : source, arrival, mean(paid, filled), vwap, end);
  }

  /** Gives all parts or none, so that they add up in any group too. */
  private void shortfall(Costs costs, BigDecimal quantity, ParentCost.Benchmarks prices) {
    BigDecimal decision = prices.decisionPrice();
    BigDecimal unfilled = quantity.subtract(filled);
    BigDecimal arrival = filled.signum() == 0 ? decision : prices.arrivalPrice();
    BigDecimal end = unfilled.signum() == 0 ? decision : prices.endPrice();
    if (decision == null || arrival == null || end == null || flags.contains("FILL_LEFT_OUT")) {
      return;
    }

    BigDecimal unit = setting.unit();
    Map<Measure, BigDecimal> parts =
        Map.of(
            Measure.DELAY_COST, signed(filled.multiply(unit), arrival.subtract(decision)),
            Measure.EXECUTION_COST, signed(unit, paid.subtract(filled.multiply(arrival))),
            Measure.OPPORTUNITY_COST, signed(unfilled.multiply(unit), end.subtract(decision)),
            Measure.EXPLICIT_COST, costs.sum(Measure.FEES));
    BigDecimal total = parts.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    parts.forEach(costs::add);
    costs.add(Measure.SHORTFALL, total);
    costs.add(Measure.SHORTFALL_BPS, total, quantity.multiply(unit).multiply(decision));
  }

  private Map<Column, String> parties() {
    Map<Column, String> parties = new HashMap<>();
    for (Column column : ParentCost.PARTIES) {
      String party = family.text(column);
      if (party != null) {
        parties.put(column, party);
      }
    }

    return parties;
  }

  private BigDecimal signed(BigDecimal units, BigDecimal difference) {
    return sign.multiply(units).multiply(difference);
  }

  private Costs at(@Nullable String venue) {
    Costs costs = venues.computeIfAbsent(requireNonNullElse(venue, ""), unused -> new Costs());
    costs.count(Measure.FILLED_QUANTITY, 0);
    costs.count(Measure.NOTIONAL, 0);
    return costs;
  }

  private void flag(String flag, boolean isSo) {
    if (isSo) {
      flags.add(flag);
    }
  }

  private static @Nullable BigDecimal mean(BigDecimal notional, BigDecimal quantity) {
    return quantity.signum() == 0 ? null : notional.divide(quantity, MathContext.DECIMAL128);
  }
}
