package io.tapelake.queries.changes;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Iceberg's values as {@link Rows} takes them, and a hash that is the same for equal rows. */
final class RowValues {
  private RowValues() {}

  /** A column that the row lacks is null. */
  static List<@Nullable Object> of(Record row, List<String> columns) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    columns.forEach(column -> values.add(plain(row.getField(column))));
    return values;
  }

  /** The first 128 bits of a SHA-256. */
  static UUID hash(MessageDigest digest, Record row, List<String> columns) {
    add(digest, of(row, columns));
    ByteBuffer bits = ByteBuffer.wrap(digest.digest());
    return new UUID(bits.getLong(), bits.getLong());
  }

  static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.forEach(item -> items.add(plain(item)));
      return items;
    } else if (value instanceof Map<?, ?> map) {
      // Writers may store the entries in any order.
      Map<String, @Nullable Object> entries = new TreeMap<>();
      map.forEach((key, item) -> entries.put(key.toString(), plain(item)));
      return entries;
    } else if (value instanceof Record row) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      row.struct().fields().forEach(f -> fields.put(f.name(), plain(row.getField(f.name()))));
      return fields;
    } else if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }

    return value == null
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof ByteBuffer
            || value instanceof OffsetDateTime
        ? value
        : value.toString();
  }

  private static void add(MessageDigest digest, @Nullable Object value) {
    if (value == null) {
      addLength(digest, -1);
    } else if (value instanceof Collection<?> items) {
      addLength(digest, items.size());
      items.forEach(item -> add(digest, item));
    } else if (value instanceof Map<?, ?> map) {
      add(digest, map.keySet());
      add(digest, map.values());
    } else {
      ByteBuffer bytes =
          value instanceof ByteBuffer stored
              ? stored.duplicate()
              : ByteBuffer.wrap(value.toString().getBytes(StandardCharsets.UTF_8));
      addLength(digest, bytes.remaining());
      digest.update(bytes);
    }
  }

  private static void addLength(MessageDigest digest, int length) {
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      digest.update((byte) (length >> shift));
    }
  }
}
