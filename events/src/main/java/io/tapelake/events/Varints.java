package io.tapelake.events;

import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A packed protobuf field of unsigned varints. Protobuf's own coder branches on every byte and
 * keeps each number in a list; this one takes up to eight bytes in one step.
 */
final class Varints {
  private static final int LONGEST = 10;
  private static final long MORE_BITS = 0x8080808080808080L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  // There is always room to read or write a whole word at the end.
  private byte[] bytes = new byte[2 * LONGEST];
  private int size;

  boolean isEmpty() {
    return size == 0;
  }

  void clear() {
    this.size = 0;
  }

  void add(long value) {
    reserve(LONGEST);
    if (value >>> 56 != 0) {
      addWide(value);
      return;
    }

    int length = (Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) / 7;
    long more = MORE_BITS & ~(-1L << ((length - 1) * Byte.SIZE));
    WORDS.set(bytes, size, spread(value) | more);
    size += length;
  }

  /** Adds varints that are already encoded. Returns false if the last is cut short. */
  boolean addEncoded(byte[] source, int from, int length) {
    reserve(length);
    System.arraycopy(source, from, bytes, size, length);
    size += length;
    return size == 0 || bytes[size - 1] >= 0;
  }

  /**
   * Decodes them all.
   *
   * @throws BatchException if one has more than 64 bits
   */
  long[] values() {
    long[] values = new long[count()];
    if (values.length == size) {
      for (int i = 0; i < values.length; i++) {
        values[i] = bytes[i];
      }

      return values;
    }

    int at = 0;
    for (int i = 0; i < values.length; i++) {
      long word = (long) WORDS.get(bytes, at);
      long ends = ~word & MORE_BITS;
      // The mask keeps the bytes up to the first that ends a varint.
      values[i] = gather(word & (ends ^ (ends - 1)));
      at = ends == 0 ? finishWide(values, i, at) : at + Long.numberOfTrailingZeros(ends) / 8 + 1;
    }

    return values;
  }

  /** The bytes that {@link #writeTo} writes. */
  int fieldSize(int field) {
    return size == 0
        ? 0
        : CodedOutputStream.computeTagSize(field)
            + CodedOutputStream.computeUInt32SizeNoTag(size)
            + size;
  }

  void writeTo(CodedOutputStream out, int field) throws IOException {
    if (size > 0) {
      out.writeByteArray(field, bytes, 0, size);
    }
  }

  private int count() {
    int continued = 0;
    int at = 0;
    for (; at + Long.BYTES <= size; at += Long.BYTES) {
      continued += Long.bitCount((long) WORDS.get(bytes, at) & MORE_BITS);
    }

    for (; at < size; at++) {
      continued += bytes[at] >>> 31;
    }

    return size - continued;
  }

  private void addWide(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }

    bytes[size++] = (byte) rest;
  }

  /** Adds a varint's ninth and tenth byte to its value, and returns where the next starts. */
  private int finishWide(long[] values, int index, int at) {
    values[index] |= (bytes[at + 8] & 0x7FL) << 56;
    if (bytes[at + 8] >= 0) {
      return at + 9;
    } else if (bytes[at + 9] >>> 1 != 0) {
      throw BatchException.notProtobuf();
    }

    values[index] |= (long) bytes[at + 9] << 63;
    return at + LONGEST;
  }

  private void reserve(int length) {
    int needed = size + length + Long.BYTES;
    if (needed > bytes.length) {
      this.bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length * 2));
    }
  }

  /** Moves each 7 bits of a 56-bit number into a byte: in halves, quarters and then eighths. */
  private static long spread(long value) {
    long bits = (value & 0x000000000FFFFFFFL) | (value & 0x00FFFFFFF0000000L) << 4;
    bits = (bits & 0x00003FFF00003FFFL) | (bits & 0x0FFFC0000FFFC000L) << 2;
    return (bits & 0x007F007F007F007FL) | (bits & 0x3F803F803F803F80L) << 1;
  }

  /** Undoes {@link #spread}, and ignores each byte's top bit. */
  private static long gather(long word) {
    long bits = (word & 0x007F007F007F007FL) | (word >>> 1 & 0x3F803F803F803F80L);
    bits = (bits & 0x00003FFF00003FFFL) | (bits >>> 2 & 0x0FFFC0000FFFC000L);
    return (bits & 0x000000000FFFFFFFL) | (bits >>> 4 & 0x00FFFFFFF0000000L);
  }
}
