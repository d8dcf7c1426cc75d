package io.tapelake.queries.tca;

import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.queries.day.EventSpool;
import io.tapelake.queries.day.Order;
import io.tapelake.queries.day.OrderDay;
import io.tapelake.queries.day.Orders;
import io.tapelake.queries.day.Quote;
import io.tapelake.queries.day.Replayed;
import io.tapelake.queries.day.Source;
import io.tapelake.reference.InstrumentTerms;
import io.tapelake.reference.Reference;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A trading date's orders and fills, analysed a symbol at a time. */
public final class TcaDay implements AutoCloseable {
  private final LocalDate date;
  private final Reference reference;
  private final OrderDay orders;
  private final EventSpool fills = new EventSpool();

  private TcaDay(LocalDate date, Reference reference, OrderDay orders) {
    this.date = date;
    this.reference = reference;
    this.orders = orders;
  }

  /**
   * Reads the day.
   *
   * @param orders must have no trade that {@code executions} has not taken in
   * @param symbols null for all
   */
  public static TcaDay read(
      Source orders,
      PinnedTable executions,
      Reference reference,
      LocalDate date,
      @Nullable Set<String> symbols) {
    TcaDay day = new TcaDay(date, reference, OrderDay.read(orders, date, symbols));
    try {
      executions.forEach(
          Source.day(date, symbols),
          Execution.COLUMNS,
          row -> day.fills.add(Execution.pack(row), ""));
      return day;
    } catch (RuntimeException e) {
      day.close();
      throw e;
    }
  }

  /** Those that have orders, sorted. */
  public SortedSet<String> symbols() {
    SortedSet<String> symbols = orders.symbols();
    symbols.remove(OrderDay.NO_SYMBOL);
    return symbols;
  }

  /**
   * Gives the symbol's parent orders in the order in which they began.
   *
   * @param market replays the symbol once, giving its quotes to the consumer
   */
  public void analyse(
      String symbol, Function<Consumer<Quote>, Replayed> market, Consumer<ParentCost> results) {
    Tape tape = new Tape();
    tape.finish(market.apply(tape::add));
    Fees fees = new Fees();
    Orders all = Orders.of(orders, symbol, fees::add);
    Map<Order, List<Execution>> executions = executions(symbol, all);
    InstrumentTerms terms = reference.instrument(symbol, date);
    Map<String, Long> closes = new HashMap<>();
    ToLongFunction<String> close =
        venue -> closes.computeIfAbsent(venue, unused -> closeNs(symbol, venue));
    for (Order parent : all.roots()) {
      Family family = Family.of(parent, executions);
      if (parent.sign() != 0 && !family.fills().isEmpty()) {
        Setting setting = new Setting(date, symbol, family, tape, terms, close);
        results.accept(new Analysis(family, tape, fees, setting).run());
      }
    }
  }

  @Override
  public void close() {
    try (fills) {
      orders.close();
    }
  }

  private Map<Order, List<Execution>> executions(String symbol, Orders all) {
    Map<Order, List<Execution>> executions = new HashMap<>();
    fills.read(
        symbol,
        event -> {
          Execution fill = Execution.unpack(event);

          // A fill that a parent repeats is its child's.
          fill.orderIds().stream()
              .map(all::find)
              .filter(Objects::nonNull)
              .min(Comparator.comparing(order -> !order.children().isEmpty()))
              .ifPresent(
                  order ->
                      executions.computeIfAbsent(order, unused -> new ArrayList<>()).add(fill));
        });
    return executions;
  }

  private long closeNs(String symbol, String venue) {
    Instant close = reference.close(symbol, venue.isEmpty() ? null : venue, date);
    return close == null ? Order.NEVER : ChronoUnit.NANOS.between(Instant.EPOCH, close);
  }
}
