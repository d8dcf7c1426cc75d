package io.tapelake.nasdaq;

import io.tapelake.events.Origin;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;

/**
 * A movable view of some bytes, read as big-endian unsigned numbers. Offsets count from its start.
 */
final class Slice {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);

  private byte[] array = new byte[0];
  private int offset;
  private int length;

  static Slice of(byte[] bytes) {
    return new Slice().wrap(bytes, 0, bytes.length);
  }

  Slice wrap(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
    return this;
  }

  Slice wrap(Slice whole, int at, int length) {
    return wrap(whole.array, whole.locate(at, length), length);
  }

  int length() {
    return length;
  }

  int u8(int at) {
    return array[locate(at, 1)] & 0xFF;
  }

  int u16(int at) {
    return (short) SHORT.get(array, locate(at, 2)) & 0xFFFF;
  }

  long u32(int at) {
    return (int) INT.get(array, locate(at, 4)) & 0xFFFF_FFFFL;
  }

  long u48(int at) {
    return (long) u16(at) << 32 | u32(at + 2);
  }

  /** All 64 bits, so a value of 2^63 or more is negative. */
  long u64(int at) {
    return (long) LONG.get(array, locate(at, 8));
  }

  /** A number of up to 8 bytes. */
  long unsigned(int at, int size) {
    long value = 0;
    for (int i = 0; i < size; i++) {
      value = value << 8 | u8(at + i);
    }

    return value;
  }

  /** Text without the spaces that pad it on the right. Every byte is one character. */
  String text(int at, int size) {
    int start = locate(at, size);
    int end = start + size;
    while (end > start && array[end - 1] == ' ') {
      end--;
    }

    return new String(array, start, end - start, StandardCharsets.ISO_8859_1);
  }

  boolean isPrintable(int at, int size) {
    for (int i = 0; i < size; i++) {
      if (u8(at + i) < ' ' || u8(at + i) > '~') {
        return false;
      }
    }

    return true;
  }

  byte[] copy() {
    return copy(0, length);
  }

  byte[] copy(int at, int size) {
    int start = locate(at, size);
    return Arrays.copyOfRange(array, start, start + size);
  }

  long fingerprint() {
    return Origin.HASH.hashBytesToLong(array, offset, length);
  }

  // The array holds the neighbouring messages too, so its own bounds would not catch a misread.
  private int locate(int at, int size) {
    return offset + Objects.checkFromIndexSize(at, size, length);
  }

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.BIG_ENDIAN);
  }
}
