package io.tapelake.http;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.Objects;

/** The values of {@code event_type}. */
enum EventType {
  NEW_REQUEST,
  PENDING_NEW,
  NEW,
  REPLACE_REQUEST,
  PENDING_REPLACE,
  REPLACE,
  CANCEL_REQUEST,
  PENDING_CANCEL,
  CANCEL,
  REJECT,
  CANCEL_REJECT,
  EXPIRE,
  DONE_FOR_DAY,
  STOPPED,
  SUSPENDED,
  CALCULATED,
  RESTATED,
  TRIGGERED,
  CLEARING_HOLD,
  CLEARING_RELEASE,
  FILL,
  BUST,
  CORRECTION,
  TRADE_REPORT,
  STATUS;

  static EventType of(Event event) {
    return valueOf(Objects.requireNonNull(event.string(Column.EVENT_TYPE)));
  }

  /** Whether an order starts this way. These come first above, in the order that they happen. */
  boolean opens() {
    return this == NEW_REQUEST || this == PENDING_NEW || this == NEW;
  }
}
