package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs every rule and measure over the events of one shard. Not thread-safe.
 *
 * <p>Give it each symbol's events in {@link EventOrder}. Symbols share nothing, so they may be
 * interleaved in any way and split over any number of engines. Each symbol's alerts and measures
 * then depend on its events alone: not on when {@link #advance} is called, nor on a {@link
 * #snapshot} and {@link #restore} at any point.
 *
 * <p>Rules start each trading date afresh, so a day replayed into an empty engine raises the alerts
 * of a run that began days earlier. Only measures look further back: see {@link #carryOrder} and
 * {@link #carryPosition}.
 */
public final class Engine {
  /** For how many days after its day has ended a bust or correction can still revise an alert. */
  public static final int AMENDMENT_DAYS = 5;

  /**
   * All that the engine and {@link EventOrder} read of {@code market_data}. A replay has no more.
   */
  public static final List<Column> MARKET_DATA_COLUMNS =
      List.of(
          Column.TS_NS,
          Column.TRADING_DATE,
          Column.VENUE,
          Column.SYMBOL,
          Column.CURRENCY,
          Column.SEQUENCE,
          Column.EVENT_TYPE,
          Column.SIDE,
          Column.QUANTITY,
          Column.FLAGS,
          Column.ORDER_REFERENCE,
          Column.PREVIOUS_ORDER_REFERENCE,
          Column.PRICE,
          Column.PRINTABLE,
          Column.CROSS_TYPE,
          Column.PAIRED_QUANTITY,
          Column.STATUS);

  /** Takes results during the call that settles them. It must not call the engine. */
  public interface Listener {
    void alert(Alert alert);

    default void measure(Measure measure) {}
  }

  /**
   * How much is held.
   *
   * @param bookOrders the market's resting orders
   * @param orders the firm's working orders, and those that ended in the last minutes
   * @param fills the day's fills, kept for busts and copies
   * @param windowItems all that the rules remember
   */
  public record Size(
      long symbols, long bookOrders, long orders, long fills, long positions, long windowItems) {}

  private final Context context;
  private final Map<String, SymbolState> symbols = new HashMap<>();
  private long earliestDueNs = Times.NEVER;

  public Engine(Thresholds thresholds, Reference reference, Alert.Source source, Listener output) {
    this.context = new Context(thresholds, reference, source, output);
  }

  /**
   * Takes a row of {@code orders} or {@code market_data}, and keeps no reference to it. A row
   * without a symbol is passed over.
   *
   * <p>A row is late if its symbol has already gone past its time, or if it has no time that can be
   * trusted. It then changes books, orders and measures, and a late bust supersedes alerts, but no
   * rule takes it as evidence.
   */
  public void accept(Event event, String channel) {
    String symbol = event.string(Column.SYMBOL);
    if (symbol != null
        && (event.table() == EventTable.MARKET_DATA || event.table() == EventTable.ORDERS)) {
      SymbolState state = state(symbol);
      state.accept(event, channel);
      earliestDueNs = Math.min(earliestDueNs, state.dueNs());
    }
  }

  /**
   * Says that every event before this time has been given, and settles what was waiting for that.
   * An event moves only its own symbol on, so call this after each run of events as well as on
   * heartbeats; it costs nothing when nothing is due. {@code Long.MAX_VALUE} ends the input.
   */
  public void advance(long eventTimeNs) {
    if (eventTimeNs <= earliestDueNs) {
      return;
    }

    earliestDueNs = Times.NEVER;
    for (Iterator<SymbolState> states = symbols.values().iterator(); states.hasNext(); ) {
      SymbolState state = states.next();
      state.advance(eventTimeNs);
      earliestDueNs = Math.min(earliestDueNs, state.dueNs());
      if (state.isEmpty()) {
        states.remove();
      }
    }
  }

  /** Before a replay, gives the latest row of an order that an earlier day left working. */
  public void carryOrder(Event latestRow) {
    String symbol = latestRow.string(Column.SYMBOL);
    if (symbol != null) {
      state(symbol).carryOrder(latestRow);
    }
  }

  /** Before a replay, adds to the position that earlier days left, in hundred-millionths. */
  public void carryPosition(
      @Nullable String account, String symbol, @Nullable String currency, long quantity) {
    state(symbol).carryPosition(account, currency, quantity);
  }

  /** All state, in a versioned format that later releases read. Thresholds are not part of it. */
  public byte[] snapshot() {
    Archive archive = Archive.forWriting();
    archive.count(symbols.size());
    new TreeMap<>(symbols)
        .forEach(
            (symbol, state) -> {
              archive.text(symbol);
              state.transfer(archive);
            });
    return archive.seal();
  }

  /**
   * Adds a snapshot's symbols to this engine.
   *
   * @throws TapelakeException if it is damaged, is from a later release, or has a symbol that this
   *     engine has. The engine is then unchanged
   */
  public void restore(byte[] snapshot) {
    Archive archive = Archive.forReading(snapshot);
    Map<String, SymbolState> restored = new HashMap<>();
    for (int left = archive.count(0); left > 0; left--) {
      String symbol = archive.text("");
      if (symbols.containsKey(symbol)) {
        throw new TapelakeException(
            "Cannot restore the detectors' state: this engine already holds " + symbol);
      }

      SymbolState state = new SymbolState(symbol, context);
      state.transfer(archive);
      restored.put(symbol, state);
    }

    symbols.putAll(restored);
    earliestDueNs = Long.MIN_VALUE;
  }

  /** Counts what is held, in time proportional to the number of symbols and owners. */
  public Size size() {
    long[] sums = new long[5];
    for (SymbolState state : symbols.values()) {
      Size size = state.size();
      sums[0] += size.bookOrders();
      sums[1] += size.orders();
      sums[2] += size.fills();
      sums[3] += size.positions();
      sums[4] += size.windowItems();
    }

    return new Size(symbols.size(), sums[0], sums[1], sums[2], sums[3], sums[4]);
  }

  /** How many late rows this instance has taken. The count is not part of a snapshot. */
  public long lateEvents() {
    return context.lateEvents;
  }

  private SymbolState state(String symbol) {
    SymbolState state = symbols.get(symbol);
    if (state == null) {
      state = new SymbolState(symbol, context);
      symbols.put(symbol, state);
    }

    return state;
  }
}
