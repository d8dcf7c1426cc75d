package io.tapelake.events;

import java.util.regex.Pattern;

/** One spelling for a symbol across feeds. */
public final class Symbols {
  // Only a share class is rewritten. "VOD LN" and "ES H4" name a market and an expiry.
  private static final Pattern SHARE_CLASS = Pattern.compile("([A-Z]{1,5})[ /]([A-Z])");

  private Symbols() {}

  /** Strips padding, and writes {@code BRK B} and {@code BRK/B} as {@code BRK.B}. */
  public static String canonical(String symbol) {
    String stripped = symbol.strip();
    int length = stripped.length();
    if (length < 3 || Character.isLetterOrDigit(stripped.charAt(length - 2))) {
      return stripped;
    }

    return SHARE_CLASS.matcher(stripped).matches()
        ? stripped.substring(0, length - 2) + '.' + stripped.charAt(length - 1)
        : stripped;
  }
}
