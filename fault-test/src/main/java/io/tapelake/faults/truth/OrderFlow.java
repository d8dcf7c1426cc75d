package io.tapelake.faults.truth;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * One sender's orders on one day, in no protocol: placed, filled and cancelled, with fills that are
 * later corrected or busted. It notes each fill as it then stands. Not thread-safe.
 */
final class OrderFlow {
  static final String VENUE = "XNAS";

  private static final int MOST_ORDERS = 30;
  // Enough for many a bust to come some commits, and some faults, after its fill.
  private static final int FILLS_REMEMBERED = 300;

  /** Each value is text, as it is both sent and expected. */
  record Event(String type, Instant time, Row fields) {}

  private record Order(String id, String symbol, String side, int quantity, BigDecimal limit) {}

  private record Fill(Order order, String matchId, String execId, Row standing) {}

  private final Truth truth;
  private final LocalDate day;
  private final String prefix;
  private final Random random;
  private final List<Order> requested = new ArrayList<>();
  private final List<Order> open = new ArrayList<>();
  private final List<Fill> fills = new ArrayList<>();
  private Instant clock;
  private long count;

  OrderFlow(Truth truth, LocalDate day, String prefix, Random random) {
    this.truth = truth;
    this.day = day;
    this.prefix = prefix + day.toEpochDay() + "-";
    this.random = random;
    this.clock = day.atTime(15, 0).toInstant(ZoneOffset.UTC);
  }

  Event next() {
    tick();
    int choice = random.nextInt(100);
    if (!requested.isEmpty()) {
      open.add(requested.remove(0));
      return report("NEW", open.get(open.size() - 1));
    } else if (open.size() < 3 || (choice < 25 && open.size() < MOST_ORDERS)) {
      return request();
    } else if (choice < 45) {
      return report("CANCEL", open.remove(random.nextInt(open.size())));
    } else if (choice < 85 || fills.isEmpty()) {
      return fill(open.get(random.nextInt(open.size())));
    }

    Fill fill = fills.remove(random.nextInt(fills.size()));
    return choice < 94 ? correct(fill) : bust(fill);
  }

  /** Busts the oldest fill that is remembered. */
  Event nextBust() {
    tick();
    return bust(fills.remove(0));
  }

  private void tick() {
    this.clock = clock.plusNanos(random.nextInt(1, 100_000_000));
    count++;
  }

  private Event request() {
    String symbol = Truth.SYMBOLS.get(random.nextInt(Truth.SYMBOLS.size()));
    String side = random.nextBoolean() ? "BUY" : "SELL";
    // Too large for its fills ever to finish it.
    int quantity = random.nextInt(1_000_000, 9_000_000);
    Order order = new Order(id("O"), symbol, side, quantity, price());
    requested.add(order);
    return event("NEW_REQUEST", order);
  }

  private Event fill(Order order) {
    Event event = report("FILL", order);
    Row standing =
        Row.at(clock, day)
            .with("venue", VENUE)
            .with("match_id", id("M"))
            .with("symbol", order.symbol())
            .with("side", order.side())
            .with("account", account(order));
    trade(event, new Fill(order, id("M"), id("E"), standing));
    return event;
  }

  private Event correct(Fill fill) {
    Event event = report("CORRECTION", fill.order());
    event.fields().with("ref_exec_id", fill.execId());
    trade(event, new Fill(fill.order(), fill.matchId(), id("E"), fill.standing()));
    return event;
  }

  private Event bust(Fill fill) {
    Event event = report("BUST", fill.order());
    event
        .fields()
        .with("ref_exec_id", fill.execId())
        .with("match_id", fill.matchId())
        .with("last_price", fill.standing().value("price"))
        .with("last_quantity", fill.standing().value("quantity"));
    truth.executions.remove(fill.standing());
    return event;
  }

  private void trade(Event event, Fill fill) {
    BigDecimal price = price();
    int quantity = random.nextInt(1, 1000);
    event
        .fields()
        .with("match_id", fill.matchId())
        .with("last_price", price)
        .with("last_quantity", quantity);
    truth.executions.put(fill.standing().with("price", price).with("quantity", quantity));
    fills.add(fill);
    if (fills.size() > FILLS_REMEMBERED) {
      fills.remove(0);
    }
  }

  private Event report(String type, Order order) {
    Event event = event(type, order);
    event.fields().with("venue_order_id", "V" + order.id()).with("exec_id", id("E"));
    return event;
  }

  private Event event(String type, Order order) {
    Row fields =
        new Row()
            .with("client_order_id", order.id())
            .with("venue", VENUE)
            .with("symbol", order.symbol())
            .with("side", order.side())
            .with("quantity", order.quantity())
            .with("limit_price", order.limit())
            .with("account", account(order))
            .with("text", "note " + Long.toHexString(random.nextLong()));
    return new Event(type, clock, fields);
  }

  /** The row of {@code orders} that an event must give, in any protocol. */
  Row expected(Event event) {
    Row row = Row.at(event.time(), day).with("event_type", event.type());
    for (String column : List.of("exec_id", "ref_exec_id", "last_price", "last_quantity")) {
      row.with(column, null);
    }

    event.fields().columns().forEach(column -> row.with(column, event.fields().value(column)));
    return row;
  }

  private BigDecimal price() {
    return BigDecimal.valueOf(random.nextLong(1, 100_000_000_000L), 8);
  }

  private String id(String letter) {
    return prefix + letter + count;
  }

  private static String account(Order order) {
    return "ACCT" + order.quantity() % 7;
  }
}
