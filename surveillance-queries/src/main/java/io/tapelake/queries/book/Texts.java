package io.tapelake.queries.book;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the byte strings that a scan meets, so that every cell is a long. Not thread-safe. */
final class Texts {
  private final Map<ByteBuffer, Integer> ids = new HashMap<>();
  private final List<byte[]> values = new ArrayList<>();
  private final List<@Nullable String> strings = new ArrayList<>();

  static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  int id(byte[] value) {
    Integer known = ids.putIfAbsent(ByteBuffer.wrap(value), values.size());
    if (known != null) {
      return known;
    }

    values.add(value);
    strings.add(null);
    return values.size() - 1;
  }

  int id(String text) {
    return id(utf8(text));
  }

  int size() {
    return values.size();
  }

  byte[] bytes(long id) {
    return values.get((int) id);
  }

  String string(long id) {
    String text = strings.get((int) id);
    if (text == null) {
      // Interned, so that comparing it with a constant is quick.
      text = new String(bytes(id), StandardCharsets.UTF_8).intern();
      strings.set((int) id, text);
    }

    return text;
  }

  @Nullable String stringOrNull(long cell) {
    return cell == Cells.NULL ? null : string(cell);
  }
}
