package io.tapelake.queries.book;

import io.tapelake.detection.Side;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code market_data}. Prices and quantities count hundred-millionths, and a number that
 * the row lacks is {@link #NONE}. Where the decoder did not know the order but the book does, the
 * side and price are the book's.
 *
 * @param type the row's {@code event_type}
 * @param price the order's, or the trade's on {@code EXECUTE}, {@code TRADE} and {@code CROSS}
 * @param reference the row's {@code venue_order_id}
 * @param previousReference the order that a {@code REPLACE} removes
 * @param printable whether it is a trade that counts toward volume
 */
public record BookEvent(
    long tsNs,
    long sequence,
    String channel,
    String type,
    @Nullable Side side,
    long price,
    long quantity,
    long reference,
    long previousReference,
    long matchId,
    boolean printable,
    @Nullable String crossType,
    @Nullable String status) {
  public static final long NONE = Cells.NULL;

  BookEvent with(Side knownSide, long knownPrice) {
    return new BookEvent(
        tsNs,
        sequence,
        channel,
        type,
        knownSide,
        knownPrice,
        quantity,
        reference,
        previousReference,
        matchId,
        printable,
        crossType,
        status);
  }
}
