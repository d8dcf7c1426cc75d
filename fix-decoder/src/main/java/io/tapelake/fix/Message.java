package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message's fields in their order, with SOH between them. It is refilled for every message.
 * Text and raw bytes come out with passwords masked.
 */
final class Message {
  private final List<String> flags = new ArrayList<>();
  private byte[] bytes = new byte[512];
  private int[] tags = new int[64];
  private int[] valueStarts = new int[64];
  private int[] valueEnds = new int[64];
  private boolean[] plain = new boolean[64];
  private int size;
  private int count;

  void clear() {
    this.size = 0;
    this.count = 0;
    flags.clear();
  }

  /** Appends the field whose tag starts at {@code from} and whose value ends at {@code to}. */
  void add(int tag, byte[] in, int from, int value, int to) {
    if (count == tags.length) {
      this.tags = Arrays.copyOf(tags, 2 * count);
      this.plain = Arrays.copyOf(plain, 2 * count);
      this.valueStarts = Arrays.copyOf(valueStarts, 2 * count);
      this.valueEnds = Arrays.copyOf(valueEnds, 2 * count);
    }

    if (size + to - from >= bytes.length) {
      this.bytes = Arrays.copyOf(bytes, 2 * (size + to - from));
    }

    System.arraycopy(in, from, bytes, size, to - from);
    tags[count] = tag;
    plain[count] = !Secrets.isSecret(tag) && isPlain(in, value, to);
    valueStarts[count] = size + value - from;
    size += to - from;
    valueEnds[count++] = size;
    bytes[size++] = Syntax.SOH;
  }

  void takeFieldsOf(Message other) {
    this.size = 0;
    this.count = 0;
    for (int i = 0; i < other.count; i++) {
      add(other.tags[i], other.bytes, other.fieldStart(i), other.valueStart(i), other.valueEnd(i));
    }
  }

  void flag(String flag) {
    if (!flags.contains(flag)) {
      flags.add(flag);
    }
  }

  List<String> flags() {
    return flags;
  }

  /** The buffer, with passwords in the clear. */
  byte[] bytes() {
    return bytes;
  }

  int size() {
    return size;
  }

  int count() {
    return count;
  }

  int tag(int field) {
    return tags[field];
  }

  int fieldStart(int field) {
    return field == 0 ? 0 : valueEnds[field - 1] + 1;
  }

  int valueStart(int field) {
    return valueStarts[field];
  }

  int valueEnd(int field) {
    return valueEnds[field];
  }

  /** The first field with this tag, or -1. */
  int find(int tag) {
    for (int field = 0; field < count; field++) {
      if (tags[field] == tag) {
        return field;
      }
    }

    return -1;
  }

  /** The first value of this tag, unless it is absent or empty. */
  @Nullable String value(int tag) {
    int field = find(tag);
    return field < 0 || valueStarts[field] == valueEnds[field] ? null : text(field);
  }

  /** The value as a whole number that is not negative, or -1. */
  long number(int field) {
    return Syntax.number(bytes, valueStarts[field], valueEnds[field]);
  }

  String text(int field) {
    if (isPlain(field)) {
      int from = valueStarts[field];
      return new String(bytes, from, valueEnds[field] - from, ISO_8859_1);
    }

    byte[] value = masked(field);
    return Texts.of(value, 0, value.length);
  }

  /** Whether the value is printable ASCII with no secret and nothing like a separator in it. */
  boolean isPlain(int field) {
    return plain[field];
  }

  private static boolean isPlain(byte[] in, int from, int to) {
    for (int i = from; i < to; i++) {
      byte character = in[i];
      if (character < ' '
          || character == '='
          || character == '|'
          || character == ';'
          || character == '^') {
        return false;
      }
    }

    return true;
  }

  byte[] masked(int field) {
    byte[] value = Arrays.copyOfRange(bytes, valueStarts[field], valueEnds[field]);
    return Secrets.isSecret(tags[field]) ? Secrets.mask() : Secrets.maskWithin(value);
  }

  byte[] raw() {
    int field = 0;
    while (field < count && isPlain(field)) {
      field++;
    }

    if (field == count) {
      return Arrays.copyOf(bytes, size);
    }

    ByteArrayOutputStream raw = new ByteArrayOutputStream(size);
    raw.write(bytes, 0, fieldStart(field));
    for (; field < count; field++) {
      raw.write(bytes, fieldStart(field), valueStarts[field] - fieldStart(field));
      raw.writeBytes(masked(field));
      raw.write(Syntax.SOH);
    }

    return raw.toByteArray();
  }
}
