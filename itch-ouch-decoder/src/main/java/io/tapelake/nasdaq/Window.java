package io.tapelake.nasdaq;

import java.io.IOException;
import java.io.InputStream;

/** The next bytes of a stream. Callers ask for a count, so how reads are split never shows. */
final class Window {
  /** The furthest that a caller may look ahead. */
  static final int CAPACITY = 1 << 19;

  private final InputStream in;
  private final byte[] buffer = new byte[CAPACITY];
  private final Slice ahead = new Slice();
  private int start;
  private int end;
  private long position;
  private boolean ended;

  Window(InputStream in) {
    this.in = in;
  }

  /** The next bytes, fewer only where the stream ends. Valid until the next call. */
  Slice peek(int count) throws IOException {
    if (end - start < count) {
      fill(count);
    }

    return buffered(count);
  }

  /** Like {@link #peek}, but only bytes that have been read already, so it never waits. */
  Slice buffered(int count) {
    return ahead.wrap(buffer, start, Math.min(count, end - start));
  }

  /** Moves past bytes that {@link #peek} has shown. */
  void skip(int count) {
    start += count;
    position += count;
  }

  long position() {
    return position;
  }

  private void fill(int count) throws IOException {
    if (start + count > CAPACITY) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
    }

    while (!ended && end - start < count) {
      int read = in.read(buffer, end, CAPACITY - end);
      ended = read < 0;
      end += Math.max(read, 0);
    }
  }
}
