package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import it.unimi.dsi.fastutil.HashCommon;
import org.jspecify.annotations.Nullable;

/**
 * Makes the text of {@linkplain Message#isPlain(int) plain} values. Codes, comp ids and accounts
 * keep coming back, so each has one String, which remembered orders then share. Threads may race,
 * as entries are immutable.
 */
final class ShortTexts {
  private static final int MAX_LENGTH = 2 * Long.BYTES;

  // Room for all the symbols of a large market.
  private static final int SLOTS = 1 << 15;
  private static final @Nullable Entry[] RECENT = new Entry[SLOTS];
  private static final String[] CHARACTERS = new String[128];

  static {
    for (int character = 0; character < CHARACTERS.length; character++) {
      CHARACTERS[character] = Character.toString(character).intern();
    }
  }

  // A plain value has no zero byte, so its two words say all of it.
  private record Entry(long head, long tail, String text) {}

  private ShortTexts() {}

  /** For a value that is unlikely to come again, and would only push others out. */
  static String fresh(byte[] in, int from, int to) {
    return to - from == 1 ? CHARACTERS[in[from]] : new String(in, from, to - from, ISO_8859_1);
  }

  static String shared(byte[] in, int from, int to) {
    if (to - from == 1 || to - from > MAX_LENGTH) {
      return fresh(in, from, to);
    }

    long head = Words.of(in, from, to);
    long tail = Words.of(in, from + Long.BYTES, to);
    int slot = (int) HashCommon.mix(head + 31 * tail) & (SLOTS - 1);
    Entry entry = RECENT[slot];
    if (entry == null || entry.head() != head || entry.tail() != tail) {
      entry = new Entry(head, tail, fresh(in, from, to));
      RECENT[slot] = entry;
    }

    return entry.text();
  }
}
