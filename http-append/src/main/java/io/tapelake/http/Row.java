package io.tapelake.http;

import static io.tapelake.events.Origin.HASH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.EventTable;
import java.util.LinkedHashMap;
import java.util.Map;

/** One event's fields as the sender wrote them, in either format. Numbers are still text. */
final class Row {
  // May change when an event is sent again.
  private static final String SENDING_TIME = "sending_ns";

  private final Map<String, String> fields = new LinkedHashMap<>();

  void put(String name, String text) throws BadRow {
    if (fields.size() == Limits.FIELDS) {
      throw new BadRow("it has more than " + Limits.FIELDS + " fields");
    }

    if (hasLoneSurrogate(name) || hasLoneSurrogate(text)) {
      throw new BadRow("it has half of a UTF-16 surrogate pair, which is no character");
    }

    if (text.isEmpty() && isColumn(name)) {
      return;
    }

    if (fields.putIfAbsent(name, text) != null) {
      throw new BadRow("it has field " + BadRow.quote(name) + " twice");
    }
  }

  /** Adds an entry of the sender's own {@code extra}, which must never pass for a column. */
  void putExtra(String key, String text) throws BadRow {
    put(isColumn(key) ? "extra." + key : key, text);
  }

  Map<String, String> fields() {
    return fields;
  }

  /** The same for the same fields in any order. A stored format: it must never change. */
  long fingerprint() {
    long sum = 0;
    for (Map.Entry<String, String> field : fields.entrySet()) {
      if (!field.getKey().equals(SENDING_TIME)) {
        sum += HASH.hashLongLongToLong(hash(field.getKey()), hash(field.getValue()));
      }
    }

    return sum;
  }

  static boolean isColumn(String name) {
    return EventTable.ORDERS.column(name) != null;
  }

  private static long hash(String text) {
    return HASH.hashBytesToLong(text.getBytes(UTF_8));
  }

  private static boolean hasLoneSurrogate(String text) {
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        return true;
      }

      i += Character.charCount(point);
    }

    return false;
  }
}
