package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;

/** When an event happened, was accepted and was sent. */
final class Times {
  // Less than any zone's offset from UTC, and more than any tolerable clock error.
  private static final long MISMATCH = 30 * 60 * Values.SECOND;

  private Times() {}

  static void read(Fields fields, Header header, EventType type) {
    Event event = fields.event();
    if (header.resent()) {
      fields.time(Column.SENDING_NS, Tags.ORIG_SENDING_TIME);
      // The time of the resend stays in raw alone, so that the row equals the original's.
      if (event.has(Column.SENDING_NS)) {
        fields.drop(Tags.SENDING_TIME);
      }
    }

    fields.time(Column.SENDING_NS, Tags.SENDING_TIME);
    fields.time(Column.TS_NS, Tags.TRANSACT_TIME);
    if (event.has(Column.TS_NS) && event.has(Column.SENDING_NS)) {
      // A report may tell of something long past. A fresh request cannot.
      long ahead = event.number(Column.TS_NS) - event.number(Column.SENDING_NS);
      if (ahead > MISMATCH || (-ahead > MISMATCH && type.isRequest() && !header.resent())) {
        event.flag(Flags.CLOCK_MISMATCH);
      }
    }

    if (fields.has(Tags.TIMESTAMP) || fields.has(Tags.NO_TIMESTAMPS)) {
      readRegulatory(fields, type);
    }

    if (!event.has(Column.TS_NS) && event.has(Column.SENDING_NS)) {
      event.set(Column.TS_NS, event.number(Column.SENDING_NS));
    }

    if (type == EventType.NEW && !event.has(Column.ACCEPT_NS) && event.has(Column.TS_NS)) {
      event.set(Column.ACCEPT_NS, event.number(Column.TS_NS));
    }
  }

  private static void readRegulatory(Fields fields, EventType type) {
    Event event = fields.event();
    int entries = 0;
    int at = Parties.next(fields, Tags.TIMESTAMP, 0, fields.size());
    while (at < fields.size()) {
      int end = Parties.next(fields, Tags.TIMESTAMP, at + 1, fields.size());
      String kind = Parties.takeCode(fields, Tags.TIMESTAMP_TYPE, at, end);
      long time = fields.timeAt(at);
      fields.keepAt(at, "timestamp." + kind);
      int origin = Parties.next(fields, Tags.TIMESTAMP_ORIGIN, at, end);
      if (origin < end) {
        fields.keepAt(origin, "timestamp." + kind + ".origin");
      }

      boolean executed = kind.equals("1") && type == EventType.FILL;
      // Time in, broker receipt and desk receipt: the order was taken at the earliest.
      boolean received = kind.equals("2") || kind.equals("4") || kind.equals("6");
      if (time != Values.INVALID && executed && !event.has(Column.TS_NS)) {
        event.set(Column.TS_NS, time);
      } else if (time != Values.INVALID && received) {
        long known = event.has(Column.ACCEPT_NS) ? event.number(Column.ACCEPT_NS) : time;
        event.set(Column.ACCEPT_NS, Math.min(known, time));
      }

      entries++;
      at = end;
    }

    fields.checkCount(Tags.NO_TIMESTAMPS, entries);
  }
}
