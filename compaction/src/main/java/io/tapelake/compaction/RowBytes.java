package io.tapelake.compaction;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A growing array of bytes, with one position for reading and one for writing. */
final class RowBytes {
  private byte[] array;
  private int size;
  private int position;

  RowBytes(int capacity) {
    this.array = new byte[capacity];
  }

  /** For reading these bytes. */
  RowBytes(byte[] bytes) {
    this.array = bytes;
    this.size = bytes.length;
  }

  /** Valid until more is added. */
  byte[] array() {
    return array;
  }

  int size() {
    return size;
  }

  int position() {
    return position;
  }

  void seek(int next) {
    this.position = next;
  }

  void clear() {
    this.size = 0;
    this.position = 0;
  }

  void addByte(int value) {
    reserve(1);
    array[size++] = (byte) value;
  }

  void add(byte[] bytes, int from, int length) {
    reserve(length);
    System.arraycopy(bytes, from, array, size, length);
    size += length;
  }

  void add(ByteBuffer bytes) {
    int length = bytes.remaining();
    reserve(length);
    bytes.get(array, size, length);
    size += length;
  }

  /** Seven bits a byte, least first, so that small numbers are short. */
  void addNumber(long value) {
    reserve(10);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      array[size++] = (byte) (rest | 0x80);
    }

    array[size++] = (byte) rest;
  }

  /** So that comparing the bytes, unsigned, compares the numbers. */
  void addSortable(long value) {
    reserve(Long.BYTES);
    long bits = value ^ Long.MIN_VALUE;
    for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      array[size++] = (byte) (bits >>> shift);
    }
  }

  int nextByte() {
    return array[position++];
  }

  long nextNumber() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = array[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  private void reserve(int more) {
    if (more > array.length - size) {
      this.array = Arrays.copyOf(array, Math.addExact(size + size / 2, more));
    }
  }
}
