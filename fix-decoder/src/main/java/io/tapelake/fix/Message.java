package io.tapelake.fix;

import io.tapelake.events.Event;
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
  private boolean allPlain = true;
  private int timeField = -1;
  private long time;

  void clear() {
    clearFields();
    flags.clear();
  }

  /** Appends the field whose tag starts at {@code from} and whose value ends at {@code to}. */
  void add(int tag, byte[] in, int from, int value, int to) {
    boolean isPlain = !Secrets.isSecret(tag) && Words.plainEnd(in, value, to) == to;
    mark(tag, value - from, to - from, isPlain);
    this.allPlain &= isPlain;
    append(in, from, to);
    bytes[size++] = Syntax.SOH;
  }

  /** Appends a plain field whose bytes are still to come. Offsets are within those bytes. */
  void markPlain(int tag, int value, int end) {
    mark(tag, value, end, true);
  }

  /** Gives the marked fields their bytes, separators included, in one copy. */
  void fillMarked(byte[] in, int from, int to, byte separator) {
    int first = size;
    append(in, from, to);
    if (separator != Syntax.SOH) {
      for (int field = count - 1; field >= 0 && valueEnds[field] >= first; field--) {
        bytes[valueEnds[field]] = Syntax.SOH;
      }
    }
  }

  private void clearFields() {
    this.size = 0;
    this.count = 0;
    this.allPlain = true;
    this.timeField = -1;
  }

  private void mark(int tag, int value, int end, boolean isPlain) {
    if (count == tags.length) {
      this.tags = Arrays.copyOf(tags, 2 * count);
      this.plain = Arrays.copyOf(plain, 2 * count);
      this.valueStarts = Arrays.copyOf(valueStarts, 2 * count);
      this.valueEnds = Arrays.copyOf(valueEnds, 2 * count);
    }

    tags[count] = tag;
    plain[count] = isPlain;
    valueStarts[count] = size + value;
    valueEnds[count++] = size + end;
  }

  // Leaves room for one more byte.
  private void append(byte[] in, int from, int to) {
    if (size + to - from >= bytes.length) {
      this.bytes = Arrays.copyOf(bytes, 2 * (size + to - from));
    }

    System.arraycopy(in, from, bytes, size, to - from);
    size += to - from;
  }

  void takeFieldsOf(Message other) {
    clearFields();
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

  void lendFlags(Event event) {
    for (int i = 0; i < flags.size(); i++) {
      event.flag(flags.get(i));
    }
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

  /** The value as {@link Values#time} reads it. The sending time is asked for twice in a row. */
  long time(int field) {
    if (field != timeField) {
      this.timeField = field;
      this.time = Values.time(bytes, valueStarts[field], valueEnds[field]);
    }

    return time;
  }

  String text(int field) {
    if (isPlain(field)) {
      return ShortTexts.shared(bytes, valueStarts[field], valueEnds[field]);
    }

    byte[] value = masked(field);
    return Texts.of(value, 0, value.length);
  }

  /** The same as {@link #text}, and quicker for a value that few other messages have. */
  String rareText(int field) {
    return isPlain(field)
        ? ShortTexts.fresh(bytes, valueStarts[field], valueEnds[field])
        : text(field);
  }

  /** Whether the value is printable ASCII with no secret and nothing like a separator in it. */
  boolean isPlain(int field) {
    return plain[field];
  }

  /** Whether every value is plain. */
  boolean isPlain() {
    return allPlain;
  }

  byte[] masked(int field) {
    byte[] value = Arrays.copyOfRange(bytes, valueStarts[field], valueEnds[field]);
    return Secrets.isSecret(tags[field]) ? Secrets.mask() : Secrets.maskWithin(value);
  }

  byte[] raw() {
    if (allPlain) {
      return Arrays.copyOf(bytes, size);
    }

    int field = 0;
    while (isPlain(field)) {
      field++;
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
