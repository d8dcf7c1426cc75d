package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import org.jspecify.annotations.Nullable;

/** One symbol's clock, its current day, and what outlives a day. */
final class SymbolState implements Stored {
  private static final long EARLIEST_NS = 0;
  private static final long LATEST_NS = 100_000 * Times.DAY;
  private static final long MAX_DATE_GAP = 7;
  private static final long BUST_MEMORY_NS = Engine.AMENDMENT_DAYS * Times.DAY;

  private final String symbol;
  private final Context context;
  private final Positions positions = new Positions();
  private final Orders orders = new Orders(positions);
  private final Trades trades = new Trades(orders, positions);
  private @Nullable Day day;

  /** Events before this time are late. */
  private long clockNs = EARLIEST_NS;

  private long forgetAlertsNs = Times.NEVER;

  SymbolState(String symbol, Context context) {
    this.symbol = symbol;
    this.context = context;
  }

  void accept(Event event, String channel) {
    long tsNs = Rows.number(event, Column.TS_NS, -1);
    boolean timed =
        tsNs >= EARLIEST_NS && tsNs < LATEST_NS && !Rows.isFlagged(event, "CLOCK_MISMATCH");
    boolean late = !timed || tsNs < clockNs;
    if (late) {
      context.lateEvents++;
    } else {
      advance(tsNs);
      clockNs = tsNs;
    }

    long date = date(event, tsNs);
    if (day != null && date > day.date && !late) {
      endDay(day);
    }

    Day today = day == null ? begin(date) : day;
    today.reach(clockNs);
    if (event.table() == EventTable.ORDERS) {
      Alert.EventRef row =
          new Alert.EventRef(
              late ? clockNs : tsNs,
              channel,
              Rows.number(event, Column.SEQUENCE, -1),
              Rows.text(event, Column.ORDER_ID),
              Rows.text(event, Column.EVENT_TYPE));
      switch (row.eventType()) {
        case "FILL" -> trades.fill(today, event, row, late, !late || date >= today.date);
        case "BUST", "CORRECTION" -> trades.amend(today, event, row);
        default -> orders.apply(today, event, row, late);
      }
    } else if (!late) {
      today.marketData(event);
    } else if (date >= today.date) {
      today.market.applyLate(event);
    }
  }

  /** The next deadline. It passes once all events up to and including its time have come. */
  long dueNs() {
    return day == null
        ? forgetAlertsNs
        : Math.min(Math.min(day.dueNs(), day.endNs()), orders.dueNs());
  }

  void advance(long timeNs) {
    for (long dueNs = dueNs(); dueNs < timeNs; dueNs = dueNs()) {
      clockNs = Math.max(clockNs, dueNs + 1);
      if (day == null) {
        trades.forgetAlerts();
        forgetAlertsNs = Times.NEVER;
      } else if (dueNs == day.dueNs()) {
        day.fire();
      } else if (dueNs == orders.dueNs()) {
        orders.forget(dueNs);
      } else {
        endDay(day);
      }
    }
  }

  void carryOrder(Event event) {
    Day then = new Day(symbol, context);
    then.begin(date(event, Rows.number(event, Column.TS_NS, 0)));
    orders.carry(then, event);
  }

  void carryPosition(@Nullable String account, @Nullable String currency, long quantity) {
    positions.of(account, currency).carry(quantity);
  }

  boolean isEmpty() {
    return day == null
        && forgetAlertsNs == Times.NEVER
        && positions.size() == 0
        && orders.size() == 0;
  }

  Engine.Size size() {
    return new Engine.Size(
        1,
        day == null ? 0 : day.market.bookOrders(),
        orders.size(),
        trades.size() + (day == null ? 0 : day.fills.size()),
        positions.size(),
        day == null ? 0 : day.size());
  }

  @Override
  public void transfer(Archive archive) {
    clockNs = archive.number(clockNs);
    forgetAlertsNs = archive.number(forgetAlertsNs);
    day = archive.optional(day, () -> new Day(symbol, context));
    positions.transfer(archive);
    orders.transfer(archive);
    trades.transfer(archive);
  }

  private Day begin(long date) {
    day = new Day(symbol, context);
    day.begin(date);
    return day;
  }

  private void endDay(Day ended) {
    // What waits for a deadline is settled as if no further event had come, as in a replay.
    while (ended.dueNs() < ended.endNs()) {
      ended.fire();
    }

    ended.detectors.forEach(Detector::endDay);
    orders.endDay(ended);
    positions.endDay();
    trades.endDay(ended);
    forgetAlertsNs = trades.size() == 0 ? Times.NEVER : ended.endNs() + BUST_MEMORY_NS;
    day = null;
  }

  /** The row's trading date, unless it is so far from its time that it would end real days. */
  private long date(Event event, long tsNs) {
    long utcDay = (tsNs >= EARLIEST_NS && tsNs < LATEST_NS ? tsNs : clockNs) / Times.DAY;
    long date = Rows.number(event, Column.TRADING_DATE, utcDay);
    // A bust may bear the date of its trade.
    return date < utcDay - 1 || date > utcDay + MAX_DATE_GAP ? utcDay : date;
  }
}
