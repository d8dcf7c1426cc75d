package io.tapelake.simulator;

import java.math.BigDecimal;
import java.util.Locale;

/** The firm's FIX 4.4 drop copy: an execution report for all that happens to its orders. */
final class DropCopy implements OrderListener {
  private final Clock clock;
  private final Wires wires;
  private final String day;
  private final FixTimes times = new FixTimes();
  private final StringBuilder out = new StringBuilder();
  private long ids;
  private long reports;

  DropCopy(Clock clock, Wires wires) {
    this.clock = clock;
    this.wires = wires;
    this.day = clock.day();
  }

  long reports() {
    return reports;
  }

  /** Books a client's parent order, which goes to no venue and has no fills of its own. */
  void received(Order parent) {
    Ticket ticket = parent.ticket();
    ticket.receivedAt = ticket.receivedAt == 0 ? clock.now() : ticket.receivedAt;
    parent.display = 0;
    parent.leaves = parent.shares;
    accepted(parent);
  }

  void completed(Order parent) {
    parent.leaves = 0;
    report(parent, '3', '3', nextExecution(), "");
  }

  @Override
  public void accepted(Order order) {
    order.ticket().id = nextId();
    order.ticket().firstId = order.ticket().id;
    report(order, '0', '0', nextExecution(), "");
  }

  @Override
  public void replaced(Order order) {
    report(
        order,
        '5',
        status(order),
        nextExecution(),
        order.ticket().pegged ? "378=11|" : request(order));
  }

  @Override
  public void restated(Order order) {
    boolean renewed = order.validity == Order.Validity.UNTIL_CANCELED;
    report(order, 'D', status(order), nextExecution(), renewed ? "378=1|" : "378=8|");
  }

  @Override
  public void filled(Fill fill) {
    Order order = fill.order();
    Order parent = order.ticket().parent;
    if (parent != null && order.firmAccount().equals(parent.account)) {
      parent.filled += fill.shares();
      parent.filledCents += (long) fill.shares() * fill.price();
    }

    report(order, 'F', order.isLive() ? '1' : '2', execution(fill), trade(fill));
  }

  @Override
  public void busted(Fill fill) {
    Order order = fill.order();
    report(
        order,
        'H',
        order.isLive() ? status(order) : '3',
        nextExecution(),
        "19=" + execution(fill) + "|" + trade(fill));
  }

  @Override
  public void ended(Order order, int shares, Ending ending) {
    char type = ending == Ending.EXPIRY ? 'C' : '4';
    report(
        order, type, type, nextExecution(), ending == Ending.OWNER ? request(order) : ending.fix);
  }

  private void report(Order order, char type, char status, String execution, String fields) {
    Ticket ticket = order.ticket();
    Account account = order.firmAccount();
    boolean routed = order.reference != 0;
    out.setLength(0);
    field(37, routed ? Long.toString(order.reference) : "P" + ticket.firstId);
    field(11, ticket.id);
    field(17, execution);
    out.append("150=").append(type).append("|39=").append(status).append('|');
    field(1, account.name());
    parties(account, ticket);
    field(55, order.book.instrument.symbol);
    if (routed) {
      field(100, Simulation.VENUES.get(order.book.venue));
    }

    terms(order, ticket);
    out.append("528=")
        .append(ticket.capacity == 0 ? account.type().capacity : ticket.capacity)
        .append('|');
    if (account.type() == Account.Type.MAKER) {
      field(529, "5");
    }

    origin(ticket);
    out.append(ticket.fields).append(fields);
    out.append("151=").append(order.leaves).append("|14=").append(order.filled).append('|');
    field(6, BigDecimal.valueOf(Math.round(100 * order.averagePrice()), 4).toString());
    field(75, day);
    time(60, clock.now());
    reports++;
    wires.fix(clock.epochNanos(clock.now()), out);
  }

  private void parties(Account account, Ticket ticket) {
    boolean manual = ticket.manual || account.type() == Account.Type.STAFF;
    out.append(manual ? "453=2" : "453=3");
    out.append("|448=").append(account.trader()).append("|447=D|452=11");
    out.append("|448=").append(account.desk()).append("|447=D|452=76|");
    if (manual) {
      field(1028, "Y");
    } else {
      out.append("448=").append(account.algo()).append("|447=D|452=12|2376=22|");
    }
  }

  private void terms(Order order, Ticket ticket) {
    field(54, order.side == Order.BUY ? "1" : "2");
    out.append("38=").append(order.shares).append('|');
    if (order.price == Order.MARKET) {
      field(40, "1");
    } else {
      if (ticket.stopPrice > 0) {
        field(40, "4");
        field(99, dollars(ticket.stopPrice));
      } else {
        out.append(ticket.pegged ? "40=P|18=R|" : "40=2|");
      }

      field(44, dollars(order.price));
    }

    out.append("15=USD|59=").append(order.validity.fix).append('|');
    if (order.validity == Order.Validity.TIMED) {
      time(126, ticket.expiresAt);
    }

    if (order.display != Order.SHOW_ALL) {
      out.append("111=").append(order.display).append('|');
    }
  }

  private void origin(Ticket ticket) {
    long receivedAt = ticket.receivedAt;
    if (ticket.parent != null) {
      field(526, ticket.parent.ticket().firstId);
      receivedAt = ticket.parent.ticket().receivedAt;
    }

    if (receivedAt != 0) {
      field(768, "1");
      time(769, receivedAt);
      field(770, "4");
    }
  }

  private String request(Order order) {
    String previous = order.ticket().id;
    order.ticket().id = nextId();
    return "41=" + previous + "|";
  }

  private static String trade(Fill fill) {
    return "32="
        + fill.shares()
        + "|31="
        + dollars(fill.price())
        + "|30="
        + Simulation.VENUES.get(fill.order().book.venue)
        + "|851="
        + fill.liquidity().fix
        + "|880="
        + fill.match()
        + "|";
  }

  private static char status(Order order) {
    return order.filled > 0 ? '1' : '0';
  }

  private static String dollars(int cents) {
    return BigDecimal.valueOf(cents, 2).toString();
  }

  private static String execution(Fill fill) {
    return "F" + fill.order().ticket().firstId + "-" + fill.match();
  }

  private String nextExecution() {
    return "E" + day + "-" + reports;
  }

  // OUCH allows 14 characters.
  private String nextId() {
    return day + Long.toString(++ids, Character.MAX_RADIX).toUpperCase(Locale.ROOT);
  }

  private void field(int tag, String value) {
    out.append(tag).append('=').append(value).append('|');
  }

  private void time(int tag, long nanos) {
    times.append(out.append(tag).append('='), clock.epochNanos(nanos)).append('|');
  }
}
