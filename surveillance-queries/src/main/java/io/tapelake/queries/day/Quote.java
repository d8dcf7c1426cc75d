package io.tapelake.queries.day;

/**
 * A venue's best displayed prices after all its messages of one nanosecond. Numbers count
 * hundred-millionths, and an empty side has quantity 0.
 */
public record Quote(
    Feed feed, long tsNs, long bidPrice, long bidQuantity, long askPrice, long askQuantity) {

  boolean hasTopOf(Quote other) {
    return bidPrice == other.bidPrice
        && bidQuantity == other.bidQuantity
        && askPrice == other.askPrice
        && askQuantity == other.askQuantity;
  }
}
