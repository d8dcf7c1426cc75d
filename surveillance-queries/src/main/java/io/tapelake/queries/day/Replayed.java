package io.tapelake.queries.day;

import java.util.List;

/**
 * What a symbol's market data showed, other than its quotes.
 *
 * @param prints the trades that count as volume, by time, each match once
 * @param broken the trades that a venue took back
 * @param reachedNs the time of the last row that is the symbol's or concerns a whole venue
 * @param isComplete false if a row named an order that its feed never added
 */
public record Replayed(
    List<Print> prints, List<Print> broken, long reachedNs, boolean isComplete) {}
