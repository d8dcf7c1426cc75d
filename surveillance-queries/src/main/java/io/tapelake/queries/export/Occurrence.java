package io.tapelake.queries.export;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import io.tapelake.events.EventPair;
import io.tapelake.queries.day.Fields;
import io.tapelake.queries.day.Order;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalQuery;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One real event of an order, with all that its copies say of it. */
final class Occurrence {
  private final List<Event> copies;
  private final Event event;
  private final Order order;

  Occurrence(List<Event> copies, Order order) {
    this.copies = copies;
    this.event = copies.size() == 1 ? copies.get(0) : Copies.merge(copies);
    this.order = order;
  }

  Event event() {
    return event;
  }

  Order order() {
    return order;
  }

  String type() {
    return code(Column.EVENT_TYPE);
  }

  /** Empty for null. */
  String code(Column column) {
    return Fields.text(event, column);
  }

  /** Null for an empty text too. */
  @Nullable String text(Column column) {
    return code(column).isEmpty() ? null : code(column);
  }

  /** The event's value, else the one that other events give the order. */
  @Nullable String ofOrder(Column column) {
    return event.has(column) ? text(column) : order.text(column);
  }

  @Nullable BigDecimal decimal(Column column) {
    return Fields.decimal(event, column);
  }

  /** The first of these keys that any copy has. */
  @Nullable String extra(String... keys) {
    for (String key : keys) {
      for (Event copy : copies) {
        String value = Fields.extra(copy, key);
        if (value != null && !value.isEmpty()) {
          return value;
        }
      }
    }

    return null;
  }

  /** Whether a tag of several values has this one; null if it is absent. */
  @Nullable Boolean lists(String tag, String value) {
    String values = extra(tag);
    return values == null ? null : Arrays.asList(values.split(" ", -1)).contains(value);
  }

  boolean isOuch() {
    return copies.stream().anyMatch(EventPair::isOuch);
  }

  /** ExpireTime, or null if it is absent or unreadable. */
  @Nullable Instant expireTime() {
    return parse("126", "uuuuMMdd-HH:mm:ss[.SSSSSSSSS][.SSSSSS][.SSS]", Instant::from);
  }

  /** ExpireDate, likewise. */
  @Nullable LocalDate expireDate() {
    return parse("432", "uuuuMMdd", LocalDate::from);
  }

  /** MinQty. An order that states none has none. */
  @Nullable Object minimumQuantity() {
    String text = extra("110", "min_quantity");
    BigDecimal quantity = Fields.parse(text);
    return text == null || (quantity != null && quantity.signum() == 0)
        ? Tally.NOT_APPLICABLE
        : quantity;
  }

  static @Nullable Instant instant(long tsNs) {
    return tsNs == Order.NEVER ? null : Instant.ofEpochSecond(0, tsNs);
  }

  private <T> @Nullable T parse(String tag, String pattern, TemporalQuery<T> query) {
    String text = extra(tag);
    try {
      return text == null
          ? null
          : DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
              .withResolverStyle(ResolverStyle.STRICT)
              .withZone(ZoneOffset.UTC)
              .parse(text, query);
    } catch (DateTimeException e) {
      return null;
    }
  }
}
