package io.tapelake.faults.truth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that a row must have. A column that is not named may have any. */
final class Row {
  private final Map<String, String> values = new LinkedHashMap<>();

  /** What rows of events and of fills have in common. */
  static Row at(Instant time, LocalDate day) {
    return new Row()
        .with("ts", time.truncatedTo(ChronoUnit.MICROS))
        .with("ts_ns", nanos(time))
        .with("trading_date", day);
  }

  static long nanos(Instant time) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, time);
  }

  /** One spelling for equal values, whatever their Java type, in printable ASCII. */
  static String text(@Nullable Object value) {
    if (value == null) {
      return "%null";
    } else if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros().toPlainString();
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant().toString();
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return escape(bytes);
    }

    return escape(value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8));
  }

  Row with(String column, @Nullable Object value) {
    values.put(column, text(value));
    return this;
  }

  List<String> columns() {
    return List.copyOf(values.keySet());
  }

  @Nullable String value(String column) {
    return values.get(column);
  }

  /** In the order of the columns, with tabs between. */
  String values() {
    return String.join("\t", values.values());
  }

  private static String escape(byte[] bytes) {
    StringBuilder text = new StringBuilder(bytes.length);
    for (byte one : bytes) {
      if (one < ' ' || one > '~' || one == '%') {
        text.append('%').append(HexFormat.of().toHexDigits(one));
      } else {
        text.append((char) one);
      }
    }

    return text.toString();
  }
}
