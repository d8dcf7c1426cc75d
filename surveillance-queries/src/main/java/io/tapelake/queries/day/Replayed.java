package io.tapelake.queries.day;

import java.util.List;

/**
 * What a symbol's market data showed, other than its quotes.
 *
 * @param prints the trades that count as volume, by time, each match once
 * @param broken the trades that a venue took back
 */
public record Replayed(List<Print> prints, List<Print> broken, List<Reach> reaches) {
  /**
   * How far one venue's book can be trusted.
   *
   * @param storedThroughNs the feed's last time, or {@link Long#MAX_VALUE} if it is whole
   * @param doubtfulFromNs from when the book may lack orders, or {@link Long#MAX_VALUE}
   */
  public record Reach(Feed feed, long storedThroughNs, long doubtfulFromNs) {}
}
