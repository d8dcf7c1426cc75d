package io.tapelake.fix;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The scans that every byte goes through, done on words of eight bytes. A word's first byte is its
 * lowest.
 */
final class Words {
  /** Eight '0' characters. */
  static final long ZEROS = 0x3030303030303030L;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long TOP_BITS = 0x8080808080808080L;
  private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;

  private Words() {}

  static long at(byte[] in, int at) {
    return (long) WORD.get(in, at);
  }

  /** The bytes of the range, up to eight, with zeros after the last. */
  static long of(byte[] in, int from, int to) {
    int length = Math.min(to - from, Long.BYTES);
    if (length > 0 && from + Long.BYTES <= in.length) {
      return at(in, from) & (-1L >>> (Long.SIZE - Byte.SIZE * length));
    }

    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (in[from + i] & 0xFFL) << (Byte.SIZE * i);
    }

    return word;
  }

  /** How many digits the word starts with. */
  static int digits(long word) {
    // Digits become 0 to 9, and adding 118 to anything more sets its top bit.
    long values = word ^ ZEROS;
    return bytesBeforeTopBit(values | (values + 118 * EACH_BYTE));
  }

  /** The number that the word's first 1 to 8 digits spell. */
  static int number(long word, int digits) {
    long ones = (word ^ ZEROS) << (Long.SIZE - Byte.SIZE * digits);
    long pairs = (10 * ones + (ones >>> 8)) & EVEN_BYTES;
    long fours = (100 * pairs + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (int) (10_000 * fours + (fours >>> 32));
  }

  /**
   * The index of the first byte that is a control character, beyond ASCII or one of {@code =|;^},
   * or else the limit.
   */
  static int plainEnd(byte[] in, int from, int limit) {
    int at = from;
    int plain;
    do {
      // The zeros after the limit end the search there.
      plain = plainBytes(at + Long.BYTES <= limit ? at(in, at) : of(in, at, limit));
      at += plain;
    } while (plain == Long.BYTES);

    return at;
  }

  /** The sum of the first so many bytes, modulo 256. */
  static int sum(byte[] in, int length) {
    int whole = length - length % Long.BYTES;
    long sums = addBytes(0, of(in, whole, length));
    for (int at = 0; at < whole; at += Long.BYTES) {
      sums = addBytes(sums, at(in, at));
    }

    return (int) (sums + (sums >>> 16) + (sums >>> 32) + (sums >>> 48)) & 0xFF;
  }

  private static long addBytes(long sums, long word) {
    return (sums + (word & EVEN_BYTES) + ((word >>> 8) & EVEN_BYTES)) & EVEN_BYTES;
  }

  // A byte's top bit is set if it was already, or if a subtraction takes it below zero.
  private static int plainBytes(long word) {
    return bytesBeforeTopBit(
        word
            | (word - ' ' * EACH_BYTE)
            | ((word ^ ('=' * EACH_BYTE)) - EACH_BYTE)
            | ((word ^ ('|' * EACH_BYTE)) - EACH_BYTE)
            | ((word ^ (';' * EACH_BYTE)) - EACH_BYTE)
            | ((word ^ ('^' * EACH_BYTE)) - EACH_BYTE));
  }

  // A carry spoils only the bytes after the first that is marked.
  private static int bytesBeforeTopBit(long marks) {
    return Long.numberOfTrailingZeros(marks & TOP_BITS) >>> 3;
  }
}
