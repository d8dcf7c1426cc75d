package io.tapelake.events;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Events as ordinary Java values, for printing and comparing. Not for hot paths. */
public final class EventValues {
  private EventValues() {}

  /**
   * The columns that are set, by name, in the table's order. Values are Long, Integer, BigDecimal
   * (without trailing zeros), LocalDate, Boolean, String, ByteBuffer, List or Map.
   */
  public static Map<String, Object> of(Event event) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Column column : event.table().columns()) {
      if (event.has(column)) {
        values.put(column.columnName(), value(event, column));
      }
    }

    return values;
  }

  /** The Java value of a number column's 64 bits. */
  public static Object ofNumber(ColumnType type, long number) {
    return switch (type) {
      case LONG -> number;
      case INT -> (int) number;
      case DECIMAL -> Decimals.toBigDecimal(number);
      case DATE -> LocalDate.ofEpochDay(number);
      case TIMESTAMP -> Instant.EPOCH.plus(number, ChronoUnit.MICROS);
      case BOOLEAN -> number != 0;
      case STRING, BYTES, LIST, MAP -> throw new IllegalArgumentException(type + " is no number");
    };
  }

  private static Object value(Event event, Column column) {
    return switch (column.type()) {
      case LONG, INT, DECIMAL, DATE, TIMESTAMP, BOOLEAN ->
          ofNumber(column.type(), event.number(column));
      case STRING -> Objects.requireNonNull(event.string(column));
      case BYTES -> ByteBuffer.wrap(Objects.requireNonNull(event.bytes(column)));
      case LIST -> List.copyOf(event.strings(column));
      case MAP -> pairs(event.strings(column));
    };
  }

  private static Map<String, String> pairs(List<String> keysAndValues) {
    Map<String, String> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      map.put(keysAndValues.get(i), keysAndValues.get(i + 1));
    }

    return map;
  }
}
