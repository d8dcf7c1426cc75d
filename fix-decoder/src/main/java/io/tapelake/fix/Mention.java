package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What one event says about which order it concerns.
 *
 * @param requester the comp id of the side that placed the order
 * @param onBehalfOf the firm behind that side, where the header names one
 * @param day the UTC day on which the message was first sent
 */
record Mention(
    Header.Session session,
    EventType type,
    @Nullable String clientOrderId,
    @Nullable String previousClientOrderId,
    @Nullable String venueOrderId,
    String requester,
    @Nullable String onBehalfOf,
    long time,
    LocalDate day,
    boolean resent,
    long fingerprint) {

  static Mention of(
      Event event,
      EventType type,
      Header header,
      @Nullable String onBehalfOf,
      LocalDate day,
      long fingerprint) {
    String clientOrderId = event.string(Column.CLIENT_ORDER_ID);
    return new Mention(
        header.session(),
        type,
        clientOrderId(clientOrderId),
        // Some senders fill in tag 41 of a new order, which replaces nothing.
        type == EventType.NEW_REQUEST ? null : event.string(Column.PREVIOUS_CLIENT_ORDER_ID),
        event.string(Column.VENUE_ORDER_ID),
        type.isRequest() ? header.sender() : header.target(),
        onBehalfOf,
        time(event),
        day,
        header.resent(),
        fingerprint);
  }

  /** Null for a placeholder. Senders that count their orders may start at zero. */
  static @Nullable String clientOrderId(@Nullable String id) {
    return "0".equals(id) ? id : Ids.realOrNull(id);
  }

  /** By the sender's clock, as TransactTime is too often local. Zero if unknown. */
  static long time(Event event) {
    if (event.has(Column.SENDING_NS)) {
      return event.number(Column.SENDING_NS);
    }

    return event.has(Column.TS_NS) ? event.number(Column.TS_NS) : 0;
  }

  /** What orders the events of one tick of the clock. Negative if unknown. */
  static long sequence(Event event) {
    return event.has(Column.SEQUENCE) ? event.number(Column.SEQUENCE) : -1;
  }

  boolean namesPredecessor() {
    return previousClientOrderId != null && !previousClientOrderId.equals(clientOrderId);
  }

  boolean opens() {
    return type.opens() && !namesPredecessor();
  }
}
