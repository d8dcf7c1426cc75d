package io.tapelake.queries.day;

import static java.util.Objects.requireNonNullElse;

import io.tapelake.detection.Side;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What quotes and trades need of a row of {@code market_data}. An absent number is 0.
 *
 * @param side null if the row's side or price is unknown
 * @param other the order that a replace removes, or else the match number
 */
record Tick(
    int feed,
    long sequence,
    Kind kind,
    @Nullable Side side,
    boolean isPrintable,
    long reference,
    long other,
    long price,
    long quantity) {
  static final int BYTES = Integer.BYTES + 3 + 5 * Long.BYTES;

  private static final Kind[] KINDS = Kind.values();

  enum Kind {
    ADD,
    REPLACE,
    DELETE,
    CANCEL,
    EXECUTE,
    TRADE,
    BREAK,
    OTHER;

    static Kind of(@Nullable String eventType) {
      return switch (requireNonNullElse(eventType, "")) {
        case "ADD" -> ADD;
        case "REPLACE" -> REPLACE;
        case "DELETE" -> DELETE;
        case "CANCEL" -> CANCEL;
        case "EXECUTE" -> EXECUTE;
        case "TRADE", "CROSS" -> TRADE;
        case "BREAK" -> BREAK;
        default -> OTHER;
      };
    }
  }

  /** The sequence comes before all that may differ within a feed, so that bytes sort by it. */
  @SuppressWarnings("EnumOrdinal") // The bytes do not outlive the process.
  ByteBuffer writeTo(ByteBuffer bytes) {
    return bytes
        .putInt(feed)
        .putLong(sequence)
        .put((byte) kind.ordinal())
        .put((byte) (side == null ? 0 : side == Side.BUY ? 1 : -1))
        .put((byte) (isPrintable ? 1 : 0))
        .putLong(reference)
        .putLong(other)
        .putLong(price)
        .putLong(quantity);
  }

  static Tick read(ByteBuffer bytes) {
    return new Tick(
        bytes.getInt(),
        bytes.getLong(),
        KINDS[bytes.get()],
        side(bytes.get()),
        bytes.get() == 1,
        bytes.getLong(),
        bytes.getLong(),
        bytes.getLong(),
        bytes.getLong());
  }

  private static @Nullable Side side(byte sign) {
    if (sign == 0) {
      return null;
    }

    return sign > 0 ? Side.BUY : Side.SELL;
  }
}
