package io.tapelake.events;

import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Remembers a function's results for short texts that recur, such as symbols. Not thread-safe. */
final class TextMemo {
  private static final int BITS = 14;
  private static final int LONGEST = 32;

  private final ToLongFunction<String> function;
  private final @Nullable String[] texts = new String[1 << BITS];
  private final long[] results = new long[1 << BITS];

  TextMemo(ToLongFunction<String> function) {
    this.function = function;
  }

  long get(String text) {
    if (text.length() > LONGEST) {
      return function.applyAsLong(text);
    }

    int place = (text.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS);
    if (!text.equals(texts[place])) {
      results[place] = function.applyAsLong(text);
      texts[place] = text;
    }

    return results[place];
  }
}
