package io.tapelake.detection;

import io.tapelake.events.TapelakeException;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Writes or reads a snapshot. Each method takes a field's value and returns the value that the
 * field is to have, so one list of fields serves both directions and they cannot drift apart.
 *
 * <p>The format is "TLDS", a version, the fields and a big-endian CRC-32C of all that. Numbers are
 * zigzag varints. A text or a shared object is 0 for null, 1 followed by its content the first
 * time, and its index plus 2 after that. Constants are stored by name.
 */
final class Archive {
  static final int VERSION = 2;
  private static final int MAGIC = 0x544c4453;

  private final boolean reading;
  private final Object2IntOpenHashMap<String> textIndexes = new Object2IntOpenHashMap<>();
  private final IdentityHashMap<Stored, Integer> objectIndexes = new IdentityHashMap<>();
  private final List<String> texts = new ArrayList<>();
  private final List<Stored> objects = new ArrayList<>();
  private byte[] bytes;
  private int position = Integer.BYTES;
  private int version = VERSION;

  private Archive(boolean reading, byte[] bytes) {
    this.reading = reading;
    this.bytes = bytes;
  }

  static Archive forWriting() {
    Archive archive = new Archive(false, ByteBuffer.allocate(1 << 12).putInt(MAGIC).array());
    archive.count(VERSION);
    return archive;
  }

  static Archive forReading(byte[] bytes) {
    int end = bytes.length - Integer.BYTES;
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    if (end <= Integer.BYTES
        || buffer.getInt(0) != MAGIC
        || buffer.getInt(end) != checksum(bytes, end)) {
      throw new TapelakeException(
          "Cannot restore the detectors' state: its " + bytes.length + " bytes are damaged");
    }

    Archive archive = new Archive(true, bytes);
    archive.version = archive.count(0);
    if (archive.version() > VERSION) {
      throw new TapelakeException(
          "Cannot restore the detectors' state: it has format %d, and this release reads up to %d"
              .formatted(archive.version(), VERSION));
    }

    return archive;
  }

  byte[] seal() {
    return ByteBuffer.wrap(Arrays.copyOf(bytes, position + Integer.BYTES))
        .putInt(position, checksum(bytes, position))
        .array();
  }

  boolean isReading() {
    return reading;
  }

  int version() {
    return version;
  }

  long number(long value) {
    if (reading) {
      long zigzag = 0;
      for (int shift = 0; ; shift += 7) {
        byte next = bytes[position++];
        zigzag |= (next & 0x7fL) << shift;
        if (next >= 0) {
          return (zigzag >>> 1) ^ -(zigzag & 1);
        }
      }
    }

    reserve(10);
    long zigzag = (value << 1) ^ (value >> 63);
    for (; (zigzag & ~0x7fL) != 0; zigzag >>>= 7) {
      bytes[position++] = (byte) (zigzag | 0x80);
    }

    bytes[position++] = (byte) zigzag;
    return value;
  }

  int count(int value) {
    return (int) number(value);
  }

  boolean flag(boolean value) {
    return number(value ? 1 : 0) != 0;
  }

  double real(double value) {
    // Round values end in zero bits, which reversed make a short varint.
    return Double.longBitsToDouble(
        Long.reverse(number(Long.reverse(Double.doubleToLongBits(value)))));
  }

  BigDecimal decimal(BigDecimal value) {
    String text = text(value.toString());
    return reading ? new BigDecimal(text) : value;
  }

  <E extends Enum<E>> E constant(E value) {
    String name = text(value.name());
    return reading ? Enum.valueOf(value.getDeclaringClass(), name) : value;
  }

  String text(@Nullable String value) {
    return Objects.requireNonNull(optionalText(value));
  }

  @Nullable String optionalText(@Nullable String value) {
    if (reading) {
      int tag = count(0);
      if (tag != 1) {
        return tag == 0 ? null : texts.get(tag - 2);
      }

      int length = count(0);
      texts.add(new String(bytes, position, length, StandardCharsets.UTF_8));
      position += length;
      return texts.get(texts.size() - 1);
    }

    if (count(value == null ? 0 : textIndexes.getOrDefault(value, 1)) == 1 && value != null) {
      textIndexes.put(value, textIndexes.size() + 2);
      byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
      reserve(count(utf8.length));
      System.arraycopy(utf8, 0, bytes, position, utf8.length);
      position += utf8.length;
    }

    return value;
  }

  /** An object that several others may refer to. It is still one object when read back. */
  <T extends Stored> T shared(@Nullable T value, Supplier<T> blank) {
    return Objects.requireNonNull(optional(value, blank));
  }

  @SuppressWarnings("unchecked") // The writer put an object of this type at the index.
  <T extends Stored> @Nullable T optional(@Nullable T value, Supplier<T> blank) {
    if (reading) {
      int tag = count(0);
      if (tag != 1) {
        return tag == 0 ? null : (T) objects.get(tag - 2);
      }

      T read = blank.get();
      objects.add(read);
      read.transfer(this);
      return read;
    }

    if (count(value == null ? 0 : objectIndexes.getOrDefault(value, 1)) == 1 && value != null) {
      objectIndexes.put(value, objectIndexes.size() + 2);
      value.transfer(this);
    }

    return value;
  }

  /** Shared objects, in order. When reading, the collection starts empty. */
  <T extends Stored> void all(Collection<T> items, Supplier<T> blank) {
    int size = count(items.size());
    if (reading) {
      for (int i = 0; i < size; i++) {
        items.add(shared(null, blank));
      }
    } else {
      items.forEach(item -> shared(item, blank));
    }
  }

  <T extends Stored> void all(Map<String, T> items, Supplier<T> blank) {
    int size = count(items.size());
    if (reading) {
      for (int i = 0; i < size; i++) {
        items.put(text(""), shared(null, blank));
      }
    } else {
      items.forEach(
          (key, item) -> {
            text(key);
            shared(item, blank);
          });
    }
  }

  /** Immutable values, in order. When reading, {@code each} is given {@code blank}. */
  <T> void values(Collection<T> items, T blank, UnaryOperator<T> each) {
    int size = count(items.size());
    if (reading) {
      for (int i = 0; i < size; i++) {
        items.add(each.apply(blank));
      }
    } else {
      for (T item : items) {
        T unused = each.apply(item);
      }
    }
  }

  void texts(Map<String, String> items) {
    List<Map.Entry<String, String>> entries = new ArrayList<>(items.entrySet());
    values(entries, Map.entry("", ""), e -> Map.entry(text(e.getKey()), text(e.getValue())));
    if (reading) {
      entries.forEach(entry -> items.put(entry.getKey(), entry.getValue()));
    }
  }

  Alert.EventRef event(Alert.EventRef event) {
    return new Alert.EventRef(
        number(event.tsNs()),
        text(event.channel()),
        number(event.sequence()),
        text(event.orderId()),
        text(event.eventType()));
  }

  private void reserve(int length) {
    if (position + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, position + length));
    }
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
