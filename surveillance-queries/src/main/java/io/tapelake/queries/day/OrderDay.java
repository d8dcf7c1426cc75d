package io.tapelake.queries.day;

import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import io.tapelake.events.EventPair;
import io.tapelake.events.EventTable;
import io.tapelake.tables.MappedColumn;
import io.tapelake.tables.Mappings;
import io.tapelake.tables.StoredRows;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** A trading date of {@code orders}, read once and then given a symbol at a time. */
public final class OrderDay implements AutoCloseable {
  /** Stands for the symbol of rows that have none. */
  public static final String NO_SYMBOL = "";

  /** The key in {@code extra}, or the name of a mapped column, that states a decision price. */
  static final String DECISION_PRICE = "decision_price";

  /** Copies are found if fewer than this many of the symbol's events lie between them. */
  private static final int WINDOW = 10_000;

  private final EventSpool spool = new EventSpool();

  private OrderDay() {}

  /** Null symbols mean all. Rows with no symbol are read in either case. */
  public static OrderDay read(Source orders, LocalDate date, @Nullable Set<String> symbols) {
    OrderDay day = new OrderDay();
    Table table = orders.table();
    Mappings mappings = Mappings.of(table, orders.schema(), EventTable.ORDERS);
    String decisionTag =
        Mappings.of(table, table.schema(), EventTable.ORDERS).columns().stream()
            .filter(column -> column.name().equals(DECISION_PRICE))
            .map(MappedColumn::tag)
            .findFirst()
            .orElse(null);
    List<String> names = new ArrayList<>(Source.names(EventSpool.COLUMNS));
    names.add(Column.CHANNEL.columnName());
    mappings.columns().forEach(column -> names.add(column.name()));
    try {
      orders.scan(Source.day(date, symbols), names, row -> day.add(row, mappings, decisionTag));
      return day;
    } catch (RuntimeException e) {
      day.close();
      throw e;
    }
  }

  public SortedSet<String> symbols() {
    return spool.symbols();
  }

  /**
   * Gives each real event as its copies, by time, channel and sequence. OUCH's copy, which names no
   * parties, comes last.
   */
  public void events(String symbol, Consumer<List<Event>> events) {
    List<Event> window = new ArrayList<>();
    spool.read(
        symbol,
        event -> {
          window.add(event);
          if (window.size() == 2 * WINDOW) {
            give(window, WINDOW, events);
          }
        });
    give(window, window.size(), events);
  }

  @Override
  public void close() {
    spool.close();
  }

  /** Gives, and takes out of the window, the events whose first copy is among its first rows. */
  private static void give(List<Event> window, int rows, Consumer<List<Event>> events) {
    List<Integer> places = IntStream.range(0, window.size()).boxed().toList();
    BitSet given = new BitSet();
    for (List<Integer> group : Copies.group(places, window::get)) {
      if (group.get(0) < rows) {
        group.forEach(given::set);
        events.accept(
            group.stream()
                .map(window::get)
                .sorted(Comparator.comparing(EventPair::isOuch))
                .toList());
      }
    }

    List<Event> left = places.stream().filter(at -> !given.get(at)).map(window::get).toList();
    window.clear();
    window.addAll(left);
  }

  private void add(Record row, Mappings mappings, @Nullable String decisionTag) {
    Event event = StoredRows.event(EventTable.ORDERS, EventSpool.COLUMNS, mappings, row);
    String decision = decisionTag == null ? null : Fields.extra(event, decisionTag);
    if (decision != null && Fields.extra(event, DECISION_PRICE) == null) {
      event.extra(DECISION_PRICE, decision);
    }

    spool.add(event, requireNonNullElse(Fields.text(row, Column.CHANNEL), ""));
  }
}
