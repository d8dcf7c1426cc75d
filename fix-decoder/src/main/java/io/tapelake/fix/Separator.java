package io.tapelake.fix;

import java.util.Arrays;

/** Whatever stands for SOH in one message, which may be several bytes. Refilled for each. */
final class Separator {
  private byte[] in = new byte[0];
  private int limit;
  private int firstAt;
  private int length;

  /** Takes what follows the version of the message that starts here. */
  void learn(byte[] bytes, int from, int to) {
    this.in = bytes;
    this.limit = to;
    this.firstAt = Syntax.versionEnd(bytes, from, to);
    this.length = Syntax.separatorLength(bytes, from, to);
  }

  int length() {
    return length;
  }

  byte firstByte() {
    return in[firstAt];
  }

  boolean isAt(int at) {
    if (at + length > limit || in[at] != in[firstAt]) {
      return false;
    }

    return length == 1 || Arrays.equals(in, at, at + length, in, firstAt, firstAt + length);
  }

  /** A copy of these bytes, with SOH for each separator. */
  byte[] withSoh(int from, int to) {
    byte[] bytes = new byte[to - from];
    int size = 0;
    int at = from;
    while (at < to) {
      boolean separates = isAt(at);
      bytes[size++] = separates ? Syntax.SOH : in[at];
      at += separates ? length : 1;
    }

    return Arrays.copyOf(bytes, size);
  }
}
