package io.tapelake.queries.tca;

import static java.util.Objects.requireNonNull;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.queries.Rows;
import io.tapelake.queries.asof.Offsets;
import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.day.Fields;
import io.tapelake.queries.day.MarketDay;
import io.tapelake.queries.day.Shape;
import io.tapelake.queries.day.Source;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Works out a day's costs from the events at pinned commits, and not from the table {@code tca}.
 */
public final class TcaReport {
  /** The tables to pin. */
  public static final List<String> TABLES =
      List.of(
          Executions.TABLE,
          EventTable.ORDERS.tableName(),
          EventTable.MARKET_DATA.tableName(),
          ReferenceKind.INSTRUMENTS.tableName(),
          ReferenceKind.CALENDARS.tableName());

  /** What a row is about. */
  public enum By {
    ORDER,
    VENUE,
    ALGO
  }

  /**
   * What to report.
   *
   * @param symbol null for all
   * @param order any id of a parent order or of an order below it; null for all
   */
  public record Request(LocalDate date, By by, @Nullable String symbol, @Nullable String order) {}

  /**
   * What was reported.
   *
   * @param isPartial whether later events were left out, as {@code executions} lacked their trades
   */
  public record Outcome(long parentOrders, boolean isPartial) {
    /** Sentences on what the rows do not show. */
    public List<String> notes(Request request) {
      List<String> notes = new ArrayList<>();
      if (isPartial) {
        notes.add(
            "The newest events of orders are left out, as executions had not yet taken them in.");
      }

      if (parentOrders == 0) {
        notes.add("No order of " + request.date() + " fits.");
      }

      return notes;
    }
  }

  /** Amounts in no known currency are not added across symbols. Empty texts stand for none. */
  private record Key(String name, String currency, String symbol) {
    static final Comparator<Key> ORDER =
        Comparator.comparing(Key::name).thenComparing(Key::currency).thenComparing(Key::symbol);
  }

  private static final class Group {
    final Costs costs = new Costs();
    long parentOrders;
  }

  private final Request request;
  private final Rows rows;
  private final Shape<ParentCost> parents = CostColumns.parent();
  private final Map<Key, Group> groups = new TreeMap<>(Key.ORDER);
  private long count;

  private TcaReport(Request request, Rows rows) {
    this.request = request;
    this.rows = rows;
    for (Measure measure : Measure.values()) {
      CostColumns.addValue(parents, measure, ParentCost::costs);
    }
  }

  public static Outcome write(Lake lake, Pins pins, Request request, Rows rows) {
    LocalDate date = request.date();
    Pins day = pins.since(date.minusDays(1));
    Set<String> symbols = request.symbol() == null ? null : Set.of(request.symbol());
    PinnedTable executions = day.table(Executions.TABLE);
    Source all = Source.of(day, EventTable.ORDERS);
    Source orders = upToFirstUnknownTrade(all, executions.progress(), Source.day(date, symbols));
    TcaReport report = new TcaReport(request, rows);
    try (TcaDay tca = TcaDay.read(orders, executions, Source.reference(lake, day), date, symbols);
        MarketDay market =
            MarketDay.read(
                lake,
                Source.of(day, EventTable.MARKET_DATA),
                date,
                tca.symbols(),
                Long.MIN_VALUE)) {
      if (request.by() == By.ORDER) {
        rows.start(report.parents.names());
      }

      for (String symbol : tca.symbols()) {
        tca.analyse(symbol, quotes -> market.replay(symbol, quotes), report::add);
      }
    }

    if (request.by() != By.ORDER) {
      report.writeGroups();
    }

    return new Outcome(report.count, !DerivedCommit.between(orders.end(), all.end()).isEmpty());
  }

  /** An order's end must not be seen without the fills before it. */
  private static Source upToFirstUnknownTrade(Source orders, Progress known, Expression day) {
    Offsets unknown = new Offsets(DerivedCommit.between(known, orders.end()));
    Map<List<Object>, Long> firsts = new HashMap<>();
    orders.scan(
        Expressions.and(
            day,
            unknown.bounds(),
            Source.in(Column.EVENT_TYPE, List.of("FILL", "BUST", "CORRECTION"))),
        List.of(),
        row -> {
          if (unknown.contains(row)) {
            firsts.merge(
                List.of(
                    requireNonNull(Fields.text(row, Column.KAFKA_TOPIC)),
                    (int) Fields.number(row, Column.KAFKA_PARTITION)),
                Fields.number(row, Column.KAFKA_OFFSET),
                Math::min);
          }
        });
    List<OffsetRange> usable = new ArrayList<>();
    for (OffsetRange range : unknown.ranges()) {
      long to = firsts.getOrDefault(List.of(range.topic(), range.partition()), range.to());
      usable.add(
          new OffsetRange(range.topic(), range.topicId(), range.partition(), range.from(), to));
    }

    return new Source(orders.pinned(), known.after(usable));
  }

  private void add(ParentCost cost) {
    String id = request.order();
    if (id != null
        && Family.of(cost.order(), Map.of()).members().stream().noneMatch(one -> one.hasId(id))) {
      return;
    }

    count++;
    switch (request.by()) {
      case ORDER -> write(parents, cost);
      case VENUE -> cost.venues().forEach((venue, costs) -> group(venue, cost, costs));
      case ALGO -> group(cost.parties().getOrDefault(Column.ALGO_ID, ""), cost, cost.costs());
    }
  }

  private void group(String name, ParentCost parent, Costs costs) {
    String currency = parent.currency();
    Key key = currency == null ? new Key(name, "", parent.symbol()) : new Key(name, currency, "");
    Group group = groups.computeIfAbsent(key, unused -> new Group());
    group.parentOrders++;
    group.costs.addAll(costs);
  }

  private void writeGroups() {
    boolean isByVenue = request.by() == By.VENUE;
    Shape<Map.Entry<Key, Group>> shape =
        new Shape<Map.Entry<Key, Group>>()
            .add(isByVenue ? "venue" : "algo_id", Shape.TEXT, "", row -> named(row.getKey().name()))
            .add("currency", Shape.TEXT, "", row -> named(row.getKey().currency()))
            .add("symbol", Shape.TEXT, "", row -> named(row.getKey().symbol()))
            .add("parent_orders", Shape.LONG, "", row -> row.getValue().parentOrders);
    for (Measure measure : Measure.values()) {
      if (!isByVenue || measure.isByVenue()) {
        CostColumns.addValue(shape, measure, row -> row.getValue().costs);
      }
    }

    rows.start(shape.names());
    groups.entrySet().forEach(group -> write(shape, group));
  }

  private <T> void write(Shape<T> shape, T row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int column = 0; column < shape.fields().size(); column++) {
      Object value = shape.value(row, column);
      if (value instanceof BigDecimal number) {
        value = new BigDecimal(number.stripTrailingZeros().toPlainString());
      }

      values.add(value instanceof LocalDate ? value.toString() : value);
    }

    rows.add(values);
  }

  private static @Nullable String named(String text) {
    return text.isEmpty() ? null : text;
  }
}
