package io.tapelake.events;

import static io.tapelake.events.Origin.HASH;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/**
 * The hash of an event's decoded fields, whose wrapping sums are stored in {@code receipts}. It is
 * a stored format, set out in docs/tables.md. Not thread-safe.
 */
public final class EventDigest {
  private static final Column[] COLUMNS = Column.values();

  private final long[] nameHashes = new long[COLUMNS.length];

  // Most text columns repeat the very String of the event before.
  private final String[] lastTexts = new String[COLUMNS.length];
  private final long[] lastHashes = new long[COLUMNS.length];

  public EventDigest() {
    for (Column column : COLUMNS) {
      nameHashes[column.slot()] = hash(column.columnName());
    }
  }

  public long of(Event event) {
    long sum = 0;
    for (Column column = event.first(); column != null; column = event.after(column)) {
      sum += HASH.hashLongLongToLong(nameHashes[column.slot()], value(event, column));
    }

    // Without this, two events could swap a field and leave their sum unchanged.
    return HASH.hashLongLongToLong(sum, 0);
  }

  private long value(Event event, Column column) {
    return switch (column.type()) {
      case LONG, INT, DECIMAL, DATE, TIMESTAMP, BOOLEAN -> event.number(column);
      case STRING -> text(column.slot(), Objects.requireNonNull(event.string(column)));
      case BYTES -> HASH.hashBytesToLong(Objects.requireNonNull(event.bytes(column)));
      case LIST -> event.strings(column).stream().mapToLong(EventDigest::hash).sum();
      case MAP -> pairs(event.strings(column));
    };
  }

  private long text(int slot, String text) {
    if (!text.equals(lastTexts[slot])) {
      lastTexts[slot] = text;
      lastHashes[slot] = hash(text);
    }

    return lastHashes[slot];
  }

  private static long pairs(List<String> keysAndValues) {
    long sum = 0;
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      sum += HASH.hashLongLongToLong(hash(keysAndValues.get(i)), hash(keysAndValues.get(i + 1)));
    }

    return sum;
  }

  private static long hash(String text) {
    return HASH.hashBytesToLong(text.getBytes(StandardCharsets.UTF_8));
  }
}
