package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Column;
import io.tapelake.events.ColumnType;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A view of one event after another. Not thread-safe. */
final class EventFields implements Fields {
  // Most texts are among a day's symbols and codes.
  private static final int CACHED = 1 << 14;

  private final @Nullable String[] texts = new String[CACHED];
  private final long[] hashes = new long[CACHED];
  private Event event = new Event(EventTable.RECEIPTS);

  EventFields of(Event next) {
    this.event = next;
    return this;
  }

  @Override
  public boolean has(Column column) {
    return event.has(column);
  }

  @Override
  public long value(Column column) {
    if (!event.has(column)) {
      return 0;
    } else if (column.type().isNumber()) {
      return event.number(column);
    } else if (column.type() == ColumnType.BYTES) {
      return HASH.hashBytesToLong(Objects.requireNonNull(event.bytes(column)));
    }

    String text = Objects.requireNonNull(event.string(column));
    int slot = text.hashCode() & (CACHED - 1);
    if (!text.equals(texts[slot])) {
      texts[slot] = text;
      hashes[slot] = Fields.hash(text);
    }

    return hashes[slot];
  }

  @Override
  public byte @Nullable [] bytes(Column column) {
    return event.bytes(column);
  }

  @Override
  public @Nullable String text(Column column) {
    return event.string(column);
  }
}
