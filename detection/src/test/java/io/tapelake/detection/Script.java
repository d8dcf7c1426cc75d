package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Writes the rows of a drop copy, and of a feed if asked. Prices are in cents. */
final class Script {
  static final long START_NS =
      Instant.parse("2026-03-02T15:00:00Z").getEpochSecond() * Times.SECOND;
  static final long CLOSE_NS = START_NS + Times.HOUR;
  static final long CENT = Decimals.ONE / 100;

  record Row(Event event, String channel) {
    long tsNs() {
      return event.number(Column.TS_NS);
    }
  }

  final List<Row> rows = new ArrayList<>();
  private final String symbol;
  private long nowNs = START_NS;
  private long next = 1;

  Script() {
    this("ACME");
  }

  Script(String symbol) {
    this.symbol = symbol;
  }

  /** A script in which others have shown that 100 is the usual size. */
  static Script withBackground() {
    Script script = new Script();
    for (int i = 0; i < 30; i++) {
      script.order("OTHER" + i % 5, Side.BUY, 100, 9_900).enter().after(500).cancel();
    }

    return script.after(5_000);
  }

  Script after(long milliseconds) {
    nowNs += milliseconds * Times.MILLISECOND;
    return this;
  }

  Script at(long timeNs) {
    nowNs = timeNs;
    return this;
  }

  long nowNs() {
    return nowNs;
  }

  Event last() {
    return rows.get(rows.size() - 1).event();
  }

  Ticket order(String account, Side side, long quantity, long cents) {
    return new Ticket(account, side, quantity, cents);
  }

  /** An immediate order that fills at once. */
  Ticket take(String account, Side side, long quantity, long cents) {
    Ticket ticket = order(account, side, quantity, cents).with(Column.TIME_IN_FORCE, "IOC").enter();
    return ticket.fill(quantity, "REMOVED", "M" + next++);
  }

  /** Fills a resting order against one that has just been entered. */
  void match(Ticket resting, Ticket incoming, long quantity) {
    String match = "M" + next++;
    resting.fill(quantity, "ADDED", match);
    incoming.fill(quantity, "REMOVED", match);
  }

  Event feed(String type, long reference, Side side, long quantity, long cents) {
    return add(new Event(EventTable.MARKET_DATA), type, "XNAS.itch")
        .set(Column.VENUE, "XNAS")
        .set(Column.ORDER_REFERENCE, reference)
        .set(Column.SIDE, side.name())
        .set(Column.QUANTITY, quantity * Decimals.ONE)
        .set(Column.PRICE, cents * CENT);
  }

  private Event add(Event event, String type, String channel) {
    rows.add(new Row(event, channel));
    return event
        .set(Column.TS_NS, nowNs)
        .set(Column.TRADING_DATE, nowNs / Times.DAY)
        .set(Column.SYMBOL, symbol)
        .set(Column.EVENT_TYPE, type)
        .set(Column.SEQUENCE, next++);
  }

  /** One order. */
  final class Ticket {
    private final Event facts = new Event(EventTable.ORDERS);
    private final long quantity;
    private long cents;
    private long leaves;
    private Event lastFill;

    private Ticket(String account, Side side, long quantity, long cents) {
      this.quantity = quantity;
      this.cents = cents;
      this.leaves = quantity;
      with(Column.ORDER_ID, "O" + next).with(Column.VENUE_ORDER_ID, "V" + next++);
      with(Column.ACCOUNT, account).with(Column.SIDE, side.name()).with(Column.VENUE, "XNAS");
      with(Column.CURRENCY, "USD").with(Column.ALGO_ID, "algo").with(Column.PROTOCOL, "FIX.4.4");
      with(Column.SENDER, "DROP").with(Column.TARGET, "FIRM");
    }

    Ticket with(Column column, String value) {
      facts.set(column, value);
      return this;
    }

    Ticket showing(long displayed) {
      facts.set(Column.DISPLAYED_QUANTITY, displayed * Decimals.ONE);
      return this;
    }

    Ticket after(long milliseconds) {
      Script.this.after(milliseconds);
      return this;
    }

    Ticket enter() {
      report("NEW");
      return this;
    }

    Ticket move(long newCents) {
      cents = newCents;
      report("REPLACE");
      return this;
    }

    Event cancel() {
      leaves = 0;
      return report("CANCEL");
    }

    Ticket fill(long filled) {
      return fill(filled, "ADDED", "M" + next++);
    }

    Ticket fill(long filled, String liquidity, String match) {
      leaves -= filled;
      lastFill =
          report("FILL")
              .set(Column.LAST_PRICE, cents * CENT)
              .set(Column.LAST_QUANTITY, filled * Decimals.ONE)
              .set(Column.LIQUIDITY, liquidity)
              .set(Column.MATCH_ID, match);
      return this;
    }

    /** Busts or corrects the latest fill. */
    Event amend(String type) {
      return report(type)
          .set(Column.REF_EXEC_ID, lastFill.string(Column.EXEC_ID))
          .set(Column.LAST_PRICE, lastFill.number(Column.LAST_PRICE))
          .set(Column.LAST_QUANTITY, lastFill.number(Column.LAST_QUANTITY));
    }

    long leaves() {
      return leaves;
    }

    boolean hasFill() {
      return lastFill != null;
    }

    Event report(String type) {
      return add(facts.copy(), type, "DROP>FIRM")
          .set(Column.EXEC_ID, "E" + next)
          .set(Column.LIMIT_PRICE, cents * CENT)
          .set(Column.QUANTITY, quantity * Decimals.ONE)
          .set(Column.LEAVES_QUANTITY, leaves * Decimals.ONE);
    }
  }
}
