package io.tapelake.events.channels;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;

/** Running counts of a range of messages, which become a row of {@code receipts}. */
final class Tally {
  long stored;
  long alreadyLoaded;
  long duplicates;
  long session;
  long other;
  long unreadable;
  long events;
  long flagged;
  long missing;
  long digest;

  private long firstSequence = Long.MAX_VALUE;
  private long lastSequence = Origin.UNKNOWN;

  void cover(long sequence) {
    if (sequence != Origin.UNKNOWN) {
      firstSequence = Math.min(firstSequence, sequence);
      lastSequence = Math.max(lastSequence, sequence);
    }
  }

  /** Messages that were already loaded have their receipt, so they are not among these. */
  long received() {
    return stored + duplicates + session + other + unreadable;
  }

  void add(Tally more) {
    stored += more.stored;
    alreadyLoaded += more.alreadyLoaded;
    duplicates += more.duplicates;
    session += more.session;
    other += more.other;
    unreadable += more.unreadable;
    events += more.events;
    flagged += more.flagged;
    missing += more.missing;
  }

  Counts counts() {
    return new Counts(
        stored, alreadyLoaded, duplicates, session, other, unreadable, events, flagged, missing);
  }

  Event receipt() {
    Event receipt = new Event(EventTable.RECEIPTS);
    if (lastSequence != Origin.UNKNOWN) {
      receipt.set(Column.FIRST_SEQUENCE, firstSequence).set(Column.LAST_SEQUENCE, lastSequence);
    }

    return receipt
        .set(Column.MESSAGES, received())
        .set(Column.STORED, stored)
        .set(Column.DUPLICATES, duplicates)
        .set(Column.SESSION_MESSAGES, session)
        .set(Column.OTHER_MESSAGES, other)
        .set(Column.DEAD_LETTERS, unreadable)
        .set(Column.EVENTS, events)
        .set(Column.FLAGGED, flagged)
        .set(Column.MISSING, missing)
        .set(Column.DIGEST, digest);
  }
}
