package io.tapelake.queries.book;

import org.jspecify.annotations.Nullable;

/**
 * Names a book.
 *
 * @param channel null for all of the venue's channels, where a message that several have counts
 *     once. A branch such as {@code NAME#2} includes what it shares with {@code NAME}
 */
public record Instrument(String venue, String symbol, @Nullable String channel) {
  public Instrument(String venue, String symbol) {
    this(venue, symbol, null);
  }
}
