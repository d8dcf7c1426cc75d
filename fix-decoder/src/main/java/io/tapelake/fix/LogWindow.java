package io.tapelake.fix;

import io.tapelake.events.FeedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The unread part of a log. It always shows a whole message of the largest size, or all that is
 * left, so nothing that looks at it can tell how reads were split.
 */
final class LogWindow {
  private static final int LOOKAHEAD = MessageParser.MAX_BYTES + 2 * Syntax.MAX_START_BYTES;

  private final InputStream in;
  private final Encoding encoding;
  private byte[] bytes = new byte[8192];
  private int start;
  private int end;
  private boolean exhausted;
  private boolean hadText;
  private long position;
  private long line = 1;
  private @Nullable IOException failure;

  private LogWindow(InputStream in, Encoding encoding) {
    this.in = in;
    this.encoding = encoding;
  }

  static LogWindow open(InputStream in) throws IOException {
    byte[] head = in.readNBytes(Encoding.HEAD_BYTES);
    String container = Encoding.container(head);
    if (container != null) {
      throw new FeedException("it is " + container + ", not a FIX log");
    }

    PushbackInputStream whole = new PushbackInputStream(in, Encoding.HEAD_BYTES);
    whole.unread(head);
    Encoding encoding = Encoding.of(head);
    return new LogWindow(encoding.toBytes(whole), encoding);
  }

  /** Returns false at the end. A failed read is thrown once all before it has been consumed. */
  boolean fill() throws IOException {
    while (!exhausted && end - start < LOOKAHEAD) {
      makeRoom();
      try {
        int count = in.read(bytes, end, bytes.length - end);
        this.exhausted = count < 0;
        end += Math.max(count, 0);
      } catch (IOException e) {
        this.failure = e;
        this.exhausted = true;
      }
    }

    if (start == end && failure != null) {
      throw failure;
    }

    return start < end;
  }

  void consume(int to) {
    for (int i = start; i < to; i++) {
      if (bytes[i] == '\n') {
        line++;
      } else if (bytes[i] > ' ') {
        this.hadText = true;
      }
    }

    advance(to);
  }

  /** The same for text that is known to have no line end. */
  void consumeWithinLine(int to) {
    this.hadText = true;
    advance(to);
  }

  private void advance(int to) {
    position += encoding.savedLength(bytes, start, to);
    this.start = to;
  }

  byte[] bytes() {
    return bytes;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  /** Whether the log ends at this index. */
  boolean endsAt(int index) {
    return exhausted && index == end;
  }

  Place place() {
    return new Place(position, line);
  }

  boolean hadText() {
    return hadText;
  }

  private void makeRoom() {
    if (end == bytes.length) {
      byte[] target = bytes.length < 2 * LOOKAHEAD ? new byte[2 * bytes.length] : bytes;
      System.arraycopy(bytes, start, target, 0, end - start);
      this.bytes = target;
      end -= start;
      this.start = 0;
    }
  }
}
