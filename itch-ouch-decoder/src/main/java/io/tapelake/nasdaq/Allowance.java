package io.tapelake.nasdaq;

/** The memory that messages and segments may take while they wait for earlier ones. */
final class Allowance {
  static final long DEFAULT_BYTES = 64 << 20;

  // Roughly the objects around each array.
  private static final int OVERHEAD = 128;

  private long left;

  Allowance(long bytes) {
    this.left = bytes;
  }

  void take(byte[] held) {
    left -= held.length + OVERHEAD;
  }

  void giveBack(byte[] held) {
    left += held.length + OVERHEAD;
  }

  boolean isExceeded() {
    return left < 0;
  }
}
