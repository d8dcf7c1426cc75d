package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * Turns both directions of one OUCH account's day into events. Only the exchange's messages change
 * an order, and a repeated one changes nothing. Not thread-safe.
 */
final class OuchDecoder {
  private static final String CLIENT = "CLIENT";
  private static final String VENUE = "VENUE";

  private final VenueDay day;
  private final String account;
  private final OuchOrders orders;
  private final Event event = new Event(EventTable.ORDERS);

  OuchDecoder(VenueDay day, String account) {
    this.day = day;
    this.account = account;
    this.orders =
        new OuchOrders(account + "/" + DateTimeFormatter.BASIC_ISO_DATE.format(day.date()) + "/");
  }

  int rememberedOrders() {
    return orders.size();
  }

  /** The message's event, valid until the next call, or null if it concerns no single order. */
  @Nullable Event decode(OuchMessage message, long fingerprint) {
    String outboundTypes = message.version == OuchVersion.V4_2 ? "AUCDEGFBKJPITM" : "AUCDEFBJPITMR";
    if ((message.outbound ? outboundTypes : "OUXM").indexOf(message.type) < 0) {
      return null;
    }

    day.describe(event.clear());
    event
        .set(Column.PROTOCOL, message.version.title())
        .set(Column.MESSAGE_TYPE, Codes.letter(message.type))
        .set(Column.SENDER, message.outbound ? day.venue() : account)
        .set(Column.TARGET, message.outbound ? account : day.venue());
    OuchOrders.Ticket ticket = identify(message);
    if (message.outbound) {
      report(message, ticket, fingerprint);
    } else {
      request(message, ticket.order());
    }

    if (!ticket.order().traced) {
      event.flag(Flags.UNKNOWN_ORDER);
    }

    message.keepRest(event);
    return event;
  }

  private OuchOrders.Ticket identify(OuchMessage message) {
    String clientId = message.takeText("client_id");
    if (message.version == OuchVersion.V4_2) {
      clientId = message.text("token");
    } else {
      event.extra("user_ref_num", Long.toString(message.number("token")));
    }

    String key = message.takeKey("token");
    OuchOrders.Ticket ticket;
    if (message.type == 'U') {
      String oldId = message.version == OuchVersion.V4_2 ? message.text("old_token") : null;
      if (message.version == OuchVersion.V5_0) {
        event.extra("previous_user_ref_num", Long.toString(message.number("old_token")));
      }

      OuchOrders.Ticket old = orders.findOrBegin(message.takeKey("old_token"), oldId);
      event.set(Column.PREVIOUS_CLIENT_ORDER_ID, old.clientId());
      ticket = new OuchOrders.Ticket(key, clientId, old.order(), !message.outbound);
      if (message.outbound) {
        orders.keepIdle(old);
      }

      if (orders.find(key) == null) {
        orders.keepIdle(ticket);
      }
    } else {
      ticket = orders.findOrBegin(key, clientId);
      if (clientId != null && ticket.clientId() == null) {
        ticket = new OuchOrders.Ticket(key, clientId, ticket.order(), ticket.proposed());
      }
    }

    event
        .set(Column.ORDER_ID, ticket.order().id)
        .set(Column.CLIENT_ORDER_ID, clientId == null ? ticket.clientId() : clientId);
    return ticket;
  }

  private void request(OuchMessage message, OuchOrder order) {
    OuchTerms terms = message.type == 'O' ? new OuchTerms() : order.terms.copy();
    terms.read(message, event);
    terms.describe(event);
    if (message.type == 'O') {
      order.traced = true;
      order.terms = order.accepted ? order.terms : terms;
    } else {
      describeReference(order);
    }

    event.set(Column.INITIATOR, CLIENT);
    event.set(
        Column.EVENT_TYPE,
        switch (message.type) {
          case 'O' -> "NEW_REQUEST";
          case 'X' -> "CANCEL_REQUEST";
          default -> "REPLACE_REQUEST";
        });
  }

  private void report(OuchMessage message, OuchOrders.Ticket ticket, long fingerprint) {
    long time = message.takeNumber("time");
    day.setTime(event, time);
    OuchOrder order = ticket.order();
    if (message.type == 'A' && !order.accepted) {
      order.restart();
    }

    // A time that cannot be right must not make all later messages look old.
    boolean fresh = !event.has(Column.TS_NS) || order.advance(time, fingerprint);
    if (!fresh) {
      order = order.scratch();
      event.flag(Flags.OUT_OF_ORDER);
    }

    order.terms.read(message, event);
    order.reference = message.has("reference") ? message.takeNumber("reference") : order.reference;
    String type = apply(message, order, ticket);
    if (message.takeNumber("state") == 'D') {
      order.leaves = 0;
      order.canceled = true;
    }

    order.terms.describe(event);
    order.describeState(event);
    describeReference(order);
    event.set(Column.EVENT_TYPE, type);
    switch (type) {
      case "REJECT" -> event.set(Column.ORDER_STATUS, "REJECTED");
      case "EXPIRE" -> event.set(Column.ORDER_STATUS, "EXPIRED");
      case "PENDING_CANCEL" -> event.set(Column.ORDER_STATUS, type);
      default -> {}
    }

    if (fresh && order.leaves > 0 && "AU".indexOf(message.type) >= 0) {
      orders.keepOpen(ticket);
    } else if (fresh && order.leaves == 0) {
      orders.keepIdle(ticket);
    }
  }

  private String apply(OuchMessage message, OuchOrder order, OuchOrders.Ticket ticket) {
    switch (message.type) {
      case 'A' -> {
        order.traced = true;
        order.accepted = true;
        order.filled = 0;
        order.reopen();
        order.acceptNanos =
            event.has(Column.TS_NS) ? event.number(Column.TS_NS) : order.acceptNanos;
        return "NEW";
      }
      case 'U', 'M' -> {
        order.reopen();
        event.set(Column.INITIATOR, CLIENT);
        return "REPLACE";
      }
      case 'C', 'D' -> {
        long reason = message.number("reason");
        order.reduce(message.number("canceled_quantity"), event);
        order.canceled = order.leaves == 0;
        event
            .set(Column.CANCEL_REASON, message.takeCode("reason", OuchCodes.CANCEL_REASONS, event))
            .set(Column.INITIATOR, reason == 'U' ? CLIENT : VENUE);
        return reason == 'T' ? "EXPIRE" : "CANCEL";
      }
      case 'J' -> {
        String reason = OuchCodes.rejectReason(message.version, (int) message.number("reason"));
        event.set(Column.REJECT_REASON, reason);
        if (reason == null) {
          event.flag(Flags.UNKNOWN_CODE);
        }

        // A refused replace leaves the original live.
        return ticket.proposed() || order.leaves > 0 ? "CANCEL_REJECT" : "REJECT";
      }
      case 'P' -> {
        return "PENDING_CANCEL";
      }
      case 'I' -> {
        return "CANCEL_REJECT";
      }
      case 'T', 'R' -> {
        event.set(Column.INITIATOR, VENUE);
        return "RESTATED";
      }
      default -> {
        return trade(message, order, ticket.key());
      }
    }
  }

  private String trade(OuchMessage message, OuchOrder order, String key) {
    long match = message.takeNumber("match");

    // An auction gives one match number to many orders, so the number alone names no fill.
    String execId = match + "/" + account + "/" + key;
    event
        .set(Column.MATCH_ID, Long.toString(match))
        .set(Column.LIQUIDITY, OuchCodes.LIQUIDITY.name((int) message.number("liquidity_flag")));
    OuchOrder.Fill earlier = order.fill(match);
    long quantity = earlier == null ? OuchOrder.UNKNOWN : earlier.quantity();
    quantity = message.has("last_quantity") ? message.takeNumber("last_quantity") : quantity;
    if (quantity != OuchOrder.UNKNOWN) {
      Numbers.setQuantity(event, Column.LAST_QUANTITY, quantity);
    }

    boolean priced = message.has("last_price");
    long price = priced || earlier == null ? message.takeNumber("last_price") : earlier.price();
    if (priced || earlier != null) {
      Numbers.setPrice(event, Column.LAST_PRICE, price);
    }

    if (message.type == 'E' || message.type == 'G') {
      order.reduce(quantity, event);
      order.addFill(match, new OuchOrder.Fill(quantity, price));
      event.set(Column.EXEC_ID, execId);
      return "FILL";
    }

    order.removeFill(match);
    if (message.type != 'B' && quantity != OuchOrder.UNKNOWN) {
      order.addFill(match, new OuchOrder.Fill(quantity, price));
    }

    long time = event.has(Column.TS_NS) ? event.number(Column.TS_NS) : 0;
    event
        .set(Column.EXEC_ID, execId + "/" + Codes.letter(message.type) + time)
        .set(Column.REF_EXEC_ID, execId);
    return message.type == 'B' ? "BUST" : "CORRECTION";
  }

  private void describeReference(OuchOrder order) {
    if (order.reference != 0) {
      event.set(Column.VENUE_ORDER_ID, Long.toString(order.reference));
    }

    if (order.acceptNanos != OuchOrder.UNKNOWN) {
      event.set(Column.ACCEPT_NS, order.acceptNanos);
    }
  }
}
