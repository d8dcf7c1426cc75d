package io.tapelake.tables;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;

/**
 * A growing buffer of varints and bit-packed numbers. Parquet's own encoders take one value a call
 * and have a class for each bit width, which costs twice: to run and to compile.
 */
final class PackedBytes {
  private static final int MAX_VARINT_BYTES = 10;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] bytes = new byte[64];
  private int size;

  /** Adds the low bytes of a number, lowest first. */
  void addLittleEndian(long value, int length) {
    reserve(Long.BYTES);
    putWord(size, value);
    size += length;
  }

  void addVarint(long unsigned) {
    reserve(MAX_VARINT_BYTES);
    long rest = unsigned;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }

    bytes[size++] = (byte) rest;
  }

  void addZigZag(long signed) {
    addVarint(signed << 1 ^ signed >> 63);
  }

  /** Packs a multiple of 8 numbers that each fit in {@code width} bits, lowest bit first. */
  void addPacked(long[] values, int from, int count, int width) {
    int length = count / Byte.SIZE * width;
    reserve(length + Long.BYTES);
    int position = size;
    long word = 0;
    int filled = 0;
    for (int i = from; i < from + count; i++) {
      word |= values[i] << filled;
      filled += width;
      if (filled >= Long.SIZE) {
        putWord(position, word);
        position += Long.BYTES;
        filled -= Long.SIZE;
        // In two steps, because Java takes a shift by 64 as none.
        word = values[i] >>> 1 >>> (width - filled - 1);
      }
    }

    putWord(position, word);
    size += length;
  }

  /** Empties the buffer. The result is valid until more is added. */
  BytesInput take() {
    BytesInput taken = BytesInput.from(bytes, 0, size);
    this.size = 0;
    return taken;
  }

  private void putWord(int position, long word) {
    WORDS.set(bytes, position, word);
  }

  private void reserve(int length) {
    if (size + length > bytes.length) {
      this.bytes = Arrays.copyOf(bytes, Math.max(size + length, bytes.length * 2));
    }
  }
}
