package io.tapelake.fix;

import java.io.IOException;
import java.util.Arrays;

/**
 * Finds the messages of a log. Text around them is passed over, unless it looks like a piece of a
 * message, which must not vanish in silence.
 */
final class LogReader {
  private static final String CUT_SHORT = "the file ends inside it";

  private final LogWindow window;
  private final MessageDecoder decoder;
  private final MessageParser parser = new MessageParser();
  private final Message message = new Message();
  private boolean found;
  private boolean inOversizedMessage;

  LogReader(LogWindow window, MessageDecoder decoder) {
    this.window = window;
    this.decoder = decoder;
  }

  /** Reads to the end, and returns whether there was any message or piece of one. */
  boolean read() throws IOException {
    while (window.fill()) {
      int limit = Math.min(window.end(), window.start() + MessageParser.MAX_BYTES);
      if (!Syntax.isStart(window.bytes(), window.start(), limit)) {
        window.consume(readText(limit));
      } else if (readMessage(limit) && message.isPlain()) {
        // A plain message has no line ends to count.
        window.consumeWithinLine(parser.end());
      } else {
        window.consume(parser.end());
      }
    }

    return found;
  }

  /** Returns whether the message is whole. */
  private boolean readMessage(int limit) {
    MessageParser.Outcome outcome = parser.parse(window.bytes(), window.start(), limit, message);
    this.found = true;
    this.inOversizedMessage = false;
    if (outcome == MessageParser.Outcome.COMPLETE) {
      decoder.message(message, window.place());
      return true;
    }

    byte[] raw = Arrays.copyOfRange(window.bytes(), window.start(), parser.end());
    if (outcome == MessageParser.Outcome.BROKEN) {
      decoder.unreadable(message, window.place(), "it stops before its checksum (tag 10)", raw);
    } else if (window.endsAt(limit)) {
      decoder.cutShort(message, window.place(), CUT_SHORT, raw);
    } else {
      String cause = "it is longer than the limit of " + MessageParser.MAX_BYTES + " bytes";
      decoder.unreadable(message, window.place(), cause, raw);
      this.inOversizedMessage = true;
    }

    return false;
  }

  /** Reads up to the next message or through the end of the line. */
  private int readText(int limit) {
    byte[] bytes = window.bytes();
    boolean hasEquals = false;
    int end = window.start();
    while (end < limit && !Syntax.isLineEnd(bytes[end])) {
      if (Syntax.isStart(bytes, end, window.end())) {
        break;
      }

      hasEquals |= bytes[end++] == '=';
    }

    if (hasEquals && !inOversizedMessage) {
      reportFragment(withoutZeros(bytes, window.start(), end), window.endsAt(end));
    }

    if (end < limit && Syntax.isLineEnd(bytes[end])) {
      this.inOversizedMessage = false;
      return end + 1;
    }

    return end;
  }

  private void reportFragment(byte[] text, boolean last) {
    int firstField = -1;
    int fields = 0;
    boolean begins = false;
    boolean ends = false;
    for (int at = 0; at < text.length; at++) {
      if (Syntax.valueStart(text, at, text.length) < 0) {
        continue;
      }

      boolean separated = Syntax.separatorBefore(text, at) != null;
      if (separated || at == 0 || !Syntax.isDigit(text[at - 1])) {
        firstField = firstField < 0 ? at : firstField;
        begins |= Syntax.has(text, at, text.length, "8=FIX") || (last && endsInStart(text, at));
        if (separated) {
          fields++;
          ends |= Syntax.has(text, at, text.length, "10=");
        }
      }
    }

    if (begins || ends || fields >= 2) {
      // What precedes the first tag is a log's prefix, or the tail of a value that may be secret.
      byte[] raw = Arrays.copyOfRange(text, firstField, text.length);
      this.found = true;
      message.clear();
      if (last && begins && fields == 0) {
        decoder.cutShort(message, window.place(), CUT_SHORT, raw);
      } else {
        String cause = "it has FIX fields but no readable start, such as 8=FIX.4.4|9=";
        decoder.unreadable(message, window.place(), cause, raw);
      }
    }
  }

  private static boolean endsInStart(byte[] text, int at) {
    int length = text.length - at;
    return length < 5 && Syntax.has(text, at, text.length, "8=FIX".substring(0, length));
  }

  // UTF-16 that was appended to a log of bytes would otherwise hide its fields and its passwords.
  private static byte[] withoutZeros(byte[] bytes, int from, int to) {
    byte[] text = new byte[to - from];
    int length = 0;
    for (int i = from; i < to; i++) {
      if (bytes[i] != 0) {
        text[length++] = bytes[i];
      }
    }

    return Arrays.copyOf(text, length);
  }
}
