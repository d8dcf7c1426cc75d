package io.tapelake.queries.day;

import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import java.math.BigDecimal;
import java.util.List;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Reads the columns of stored rows and of events. */
public final class Fields {
  private Fields() {}

  public static @Nullable Object get(Record row, Column column) {
    return row.getField(column.columnName());
  }

  public static @Nullable String text(Record row, Column column) {
    return (String) get(row, column);
  }

  /** An integer, or a decimal in hundred-millionths. Null gives 0. */
  public static long number(Record row, Column column) {
    Object value = get(row, column);
    if (value instanceof BigDecimal decimal) {
      return decimal.scaleByPowerOfTen(Decimals.SCALE).longValue();
    }

    return value == null ? 0 : ((Number) value).longValue();
  }

  /** Empty for null. */
  public static String text(Event event, Column column) {
    return requireNonNullElse(event.string(column), "");
  }

  /** The event's time, or {@link Order#NEVER}. */
  public static long time(Event event) {
    return event.has(Column.TS_NS) ? event.number(Column.TS_NS) : Order.NEVER;
  }

  public static @Nullable BigDecimal decimal(Event event, Column column) {
    return event.has(column) ? Decimals.toBigDecimal(event.number(column)) : null;
  }

  public static @Nullable String extra(Event event, String key) {
    List<String> extra = event.strings(Column.EXTRA);
    for (int i = 0; i < extra.size(); i += 2) {
      if (extra.get(i).equals(key)) {
        return extra.get(i + 1);
      }
    }

    return null;
  }

  /** Null unless the text is a plain decimal of a sensible length. */
  public static @Nullable BigDecimal parse(@Nullable String text) {
    return text != null && text.matches("-?(\\d{1,18}(\\.\\d{0,18})?|\\.\\d{1,18})")
        ? new BigDecimal(text)
        : null;
  }
}
