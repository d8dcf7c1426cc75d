package io.tapelake.simulator;

import java.nio.ByteBuffer;

/** Both directions of the OUCH 5.0 port through which some accounts reach the first venue. */
final class OuchPort implements OrderListener {
  private static final long MARKET_PRICE = 0x7FFFFFFF;
  private static final byte MAX_FLOOR = 5;
  private static final byte EXPIRE_TIME = 15;

  private final Clock clock;
  private final Wires wires;
  private final ByteBuffer out = ByteBuffer.allocate(128);
  private int userReferences;
  private long messages;

  OuchPort(Clock clock, Wires wires) {
    this.clock = clock;
    this.wires = wires;
  }

  long messages() {
    return messages;
  }

  @Override
  public void accepted(Order order) {
    if (!order.firmAccount().ouch() || order.book.venue != 0 || order.ticket().crossed) {
      return;
    }

    order.ticket().userReference = ++userReferences;
    request('O').putInt(userReferences);
    terms(order);
    text(capacity(order) + "N" + order.validity.cross, 3);
    appendage(order);
    sendRequest();
    reply('A').putInt(userReferences);
    confirm(order);
  }

  @Override
  public void replaced(Order order) {
    int previous = order.ticket().userReference;
    if (order.ticket().pegged) {
      restated(order);
    } else if (previous != 0) {
      order.ticket().userReference = ++userReferences;
      request('U')
          .putInt(previous)
          .putInt(userReferences)
          .putInt(order.shares)
          .putLong(price(order));
      text(order.validity.ouch + display(order) + "N", 3);
      appendage(order);
      sendRequest();
      reply('U').putInt(previous).putInt(userReferences);
      confirm(order);
    }
  }

  @Override
  public void restated(Order order) {
    if (order.ticket().userReference != 0) {
      reply('T').putInt(order.ticket().userReference).putLong(price(order));
      text(display(order), 1).putLong(order.reference);
      sendReply();
    }
  }

  @Override
  public void filled(Fill fill) {
    int userReference = fill.order().ticket().userReference;
    if (userReference != 0) {
      reply('E')
          .putInt(userReference)
          .putInt(fill.shares())
          .putLong((long) fill.price() * Listings.TICK)
          .put((byte) fill.liquidity().ouch)
          .putLong(fill.match())
          .putShort((short) 0);
      sendReply();
    }
  }

  @Override
  public void busted(Fill fill) {
    Ticket ticket = fill.order().ticket();
    if (ticket.userReference != 0) {
      reply('B').putInt(ticket.userReference).putLong(fill.match());
      text("E" + ticket.id, 15);
      sendReply();
    }
  }

  @Override
  public void ended(Order order, int shares, Ending ending) {
    int userReference = order.ticket().userReference;
    if (userReference == 0) {
      return;
    }

    if (ending == Ending.OWNER) {
      request('X').putInt(userReference).putInt(0);
      sendRequest();
    }

    reply('C').putInt(userReference).putInt(shares).put((byte) ending.ouch);
    sendReply();
  }

  private void confirm(Order order) {
    terms(order);
    out.putLong(order.reference);
    text(capacity(order) + "N" + order.validity.cross + "L", 4);
    appendage(order);
    sendReply();
  }

  private void terms(Order order) {
    text(order.side == Order.BUY ? "B" : "S", 1).putInt(order.leaves);
    text(order.book.instrument.symbol, 8).putLong(price(order));
    text(order.validity.ouch + display(order), 2);
  }

  /** The ClOrdId, and the options that follow it. */
  private void appendage(Order order) {
    int start = text(order.ticket().id, 14).position();
    out.putShort((short) 0);
    if (order.display > 0 && order.display != Order.SHOW_ALL) {
      out.put((byte) 5).put(MAX_FLOOR).putInt(order.display);
    }

    if (order.validity == Order.Validity.TIMED) {
      long seconds = (order.ticket().expiresAt - clock.now()) / Clock.SECOND + 1;
      out.put((byte) 5).put(EXPIRE_TIME).putInt((int) seconds);
    }

    out.putShort(start, (short) (out.position() - start - Short.BYTES));
  }

  private static long price(Order order) {
    return order.price == Order.MARKET ? MARKET_PRICE : (long) order.price * Listings.TICK;
  }

  private static String display(Order order) {
    return order.display == 0 ? "N" : "Y";
  }

  private static String capacity(Order order) {
    if (order.ticket().capacity == 'R') {
      return "R";
    }

    return order.firmAccount().type().capacity == 'P' ? "P" : "A";
  }

  private ByteBuffer text(String text, int width) {
    for (int i = 0; i < width; i++) {
      out.put((byte) (i < text.length() ? text.charAt(i) : ' '));
    }

    return out;
  }

  private ByteBuffer request(char type) {
    messages++;
    return out.clear().put((byte) type);
  }

  private ByteBuffer reply(char type) {
    return request(type).putLong(clock.now());
  }

  private void sendRequest() {
    wires.ouchRequest(clock.epochNanos(clock.now()), out.flip());
  }

  private void sendReply() {
    wires.ouchReply(clock.epochNanos(clock.now()), out.flip());
  }
}
