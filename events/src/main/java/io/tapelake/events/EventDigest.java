package io.tapelake.events;

import static io.tapelake.events.Origin.HASH;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The hash of an event's decoded fields, whose wrapping sums are stored in {@code receipts}. It is
 * a stored format, set out in docs/tables.md. Not thread-safe.
 */
public final class EventDigest {
  private final long[] nameHashes = new long[Slots.COUNT];
  private final TextMemo textHashes = new TextMemo(EventDigest::hash);

  public EventDigest() {
    Arrays.setAll(nameHashes, slot -> hash(Slots.column(slot).columnName()));
  }

  public long of(Event event) {
    long sum = 0;
    for (int word = 0; word < Slots.WORDS; word++) {
      for (long bits = Slots.NUMBERS.in(event, word); bits != 0; bits &= bits - 1) {
        int slot = Slots.lowest(word, bits);
        sum += HASH.hashLongLongToLong(nameHashes[slot], event.numberAt(slot));
      }

      for (long bits = Slots.TEXTS.in(event, word); bits != 0; bits &= bits - 1) {
        int slot = Slots.lowest(word, bits);
        sum += HASH.hashLongLongToLong(nameHashes[slot], textHashes.get(event.textAt(slot)));
      }

      for (long bits = Slots.OTHERS.in(event, word); bits != 0; bits &= bits - 1) {
        int slot = Slots.lowest(word, bits);
        sum += HASH.hashLongLongToLong(nameHashes[slot], other(event, Slots.column(slot)));
      }
    }

    // Without this, two events could swap a field and leave their sum unchanged.
    return HASH.hashLongLongToLong(sum, 0);
  }

  private long other(Event event, Column column) {
    return switch (column.type()) {
      case LIST -> event.strings(column).stream().mapToLong(textHashes::get).sum();
      case MAP -> pairs(event.strings(column));
      default -> HASH.hashBytesToLong(Objects.requireNonNull(event.bytes(column)));
    };
  }

  private long pairs(List<String> keysAndValues) {
    long sum = 0;
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      long key = textHashes.get(keysAndValues.get(i));
      sum += HASH.hashLongLongToLong(key, textHashes.get(keysAndValues.get(i + 1)));
    }

    return sum;
  }

  private static long hash(String text) {
    return HASH.hashBytesToLong(text.getBytes(StandardCharsets.UTF_8));
  }
}
