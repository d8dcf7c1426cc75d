package io.tapelake.events;

import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Two events of {@code orders}, compared a column at a time. A column that either lacks is neither
 * the same nor different.
 */
public record EventPair(Event left, Event right) {
  private static final Set<String> PLACEHOLDERS =
      Set.of("", "0", "-1", "NONE", "NA", "N/A", "[N/A]", "NULL", "UNKNOWN");

  /** A text column's value, or null for what senders write when they have none. */
  public static @Nullable String id(Event event, Column column) {
    String id = event.string(column);
    return id == null || PLACEHOLDERS.contains(id.toUpperCase(Locale.ROOT)) ? null : id;
  }

  /** The side, less the marks such as {@code _SHORT} that not every copy carries. */
  public static @Nullable String direction(Event event) {
    String side = event.string(Column.SIDE);
    if (side == null) {
      return null;
    }

    if (side.startsWith("BUY")) {
      return "BUY";
    }

    return side.startsWith("SELL") ? "SELL" : side;
  }

  public static boolean isOuch(Event event) {
    return Objects.requireNonNullElse(event.string(Column.PROTOCOL), "").startsWith("OUCH");
  }

  public boolean same(Column column) {
    Object value = value(left, column);
    return value != null && value.equals(value(right, column));
  }

  public boolean differ(Column column) {
    Object value = value(left, column);
    Object other = value(right, column);
    return value != null && other != null && !value.equals(other);
  }

  /** Whether both went the same way between the same two parties. */
  public boolean sameSession() {
    return same(Column.ORDER_ID)
        || (same(Column.SENDER)
            && Objects.equals(left.string(Column.TARGET), right.string(Column.TARGET)));
  }

  public boolean shareOrderId() {
    return same(Column.VENUE_ORDER_ID) || same(Column.CLIENT_ORDER_ID);
  }

  /** Whether just one is from OUCH, whose ids other protocols need not spell alike. */
  public boolean isMixed() {
    return isOuch(left) != isOuch(right);
  }

  /** An auction gives one match number to many orders. */
  public boolean isAuction() {
    return "AUCTION".equals(left.string(Column.LIQUIDITY))
        || "AUCTION".equals(right.string(Column.LIQUIDITY));
  }

  /** Whether both have the number column, and are at most this far apart in it. */
  public boolean within(Column column, long distance) {
    if (!left.has(column) || !right.has(column)) {
      return false;
    }

    long first = Math.min(left.number(column), right.number(column));
    long last = Math.max(left.number(column), right.number(column));
    return Long.compareUnsigned(last - first, distance) <= 0;
  }

  private static @Nullable Object value(Event event, Column column) {
    if (!event.has(column)) {
      return null;
    }

    return switch (column) {
      case SIDE -> direction(event);
      case EXEC_ID, REF_EXEC_ID, MATCH_ID, VENUE_ORDER_ID, CLIENT_ORDER_ID -> id(event, column);
      default -> column.type().isNumber() ? (Object) event.number(column) : event.string(column);
    };
  }
}
