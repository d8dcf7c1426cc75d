package io.tapelake.queries;

import io.trino.jdbc.Row;
import io.trino.jdbc.RowField;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the driver's objects into the values that {@link Rows} promises. */
final class JdbcValues {
  private static final String ZONED = "with time zone";

  private JdbcValues() {}

  // JDBC's own date and time classes pass through the machine's zone, and Time drops fractions.
  static @Nullable Object read(ResultSet result, int column, String type) throws SQLException {
    if (type.startsWith("timestamp") && type.endsWith(ZONED)) {
      ZonedDateTime time = result.getObject(column, ZonedDateTime.class);
      return time == null ? null : time.toOffsetDateTime();
    }

    if (type.startsWith("time") || type.equals("date")) {
      String text = result.getString(column);
      return text == null ? null : text.replace(' ', 'T');
    }

    return plain(result.getObject(column), type);
  }

  private static @Nullable Object plain(@Nullable Object value, String type) throws SQLException {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return value;
    } else if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof Timestamp time) {
      return type.contains(ZONED)
          ? time.toInstant().atOffset(ZoneOffset.UTC)
          : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.toLocalDateTime());
    } else if (value instanceof Array array) {
      return list(Arrays.asList((Object[]) array.getArray()), type);
    } else if (value instanceof List<?> list) {
      return list(list, type);
    } else if (value instanceof Map<?, ?> map) {
      return map(map, type);
    } else if (value instanceof Row row) {
      return row(row, type);
    }

    return value.toString();
  }

  private static Object list(List<?> items, String type) throws SQLException {
    List<@Nullable Object> list = new ArrayList<>();
    for (Object item : items) {
      list.add(plain(item, type));
    }

    return list;
  }

  private static Object map(Map<?, ?> entries, String type) throws SQLException {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      map.put(plain(entry.getKey(), type), plain(entry.getValue(), type));
    }

    return map;
  }

  /** A map if every field has a name of its own, else a list. */
  private static Object row(Row row, String type) throws SQLException {
    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (RowField field : row.getFields()) {
      Object value = plain(field.getValue(), type);
      values.add(value);
      field.getName().ifPresent(name -> named.put(name, value));
    }

    return named.size() == values.size() ? named : values;
  }
}
