package io.tapelake.fix;

/**
 * Splits one message into fields, whatever stands for SOH in it.
 *
 * <p>Edited logs have wrong lengths, so a message normally ends at its first tag 10, and is broken
 * if its line ends or another message starts first. Only a BodyLength that proves right lets a
 * value run over any of those. Not thread-safe.
 */
final class MessageParser {
  static final int MAX_BYTES = 512 << 10;

  private static final String WRAPPER_OPEN = "<RTRF>";
  private static final String WRAPPER_CLOSE = "</RTRF>";

  // Keeps a file full of huge stated lengths from being scanned over and over.
  private static final int MAX_INNER_STARTS = 4;
  private static final int NOT_CHECKED = -2;

  enum Outcome {
    COMPLETE,
    /** It stops before its trailer. */
    BROKEN,
    /** It reaches the limit. */
    UNFINISHED
  }

  private final Separator separator = new Separator();
  private byte[] in = new byte[0];
  private Message message = new Message();
  private Outcome outcome = Outcome.COMPLETE;
  private int start;
  private int limit;
  private int end;
  private int bodyStart;
  private long bodyLength;
  private int provenTrailer;
  private int firstLineEnd;

  // How many messages start within the bytes that skip() last passed over.
  private int innerStarts;

  /**
   * Parses from a {@linkplain Syntax#isStart start}. Whole fields are kept whatever the outcome.
   */
  Outcome parse(byte[] bytes, int from, int to, Message into) {
    this.in = bytes;
    this.start = from;
    this.limit = to;
    this.message = into;
    separator.learn(bytes, from, to);
    this.bodyLength = -1;
    this.provenTrailer = NOT_CHECKED;
    this.firstLineEnd = -1;
    into.clear();
    int at = from;
    while (at >= 0) {
      at = field(separator.length() == 1 ? plainFields(at) : at);
    }

    if (outcome == Outcome.COMPLETE) {
      Integrity.check(into, separator.length() == 1 ? separator.firstByte() : Syntax.SOH);
    }

    return outcome;
  }

  /** The index after the last byte that belongs to the message. */
  int end() {
    return end;
  }

  /** Where the message inside an XmlData value starts, or -1 if it holds none. */
  static int wrappedStart(byte[] bytes, int from, int to) {
    int inner = Syntax.has(bytes, from, to, WRAPPER_OPEN) ? from + WRAPPER_OPEN.length() : from;
    return Syntax.has(bytes, inner, to, "8=FIX") ? inner : -1;
  }

  private int plainFields(int at) {
    int before = message.count();
    int next = PlainFields.read(in, at, limit, separator.firstByte(), message);
    if (before < 2 && message.count() >= 2 && message.tag(1) == Tags.BODY_LENGTH) {
      this.bodyStart = start + message.fieldStart(2);
      this.bodyLength = message.number(1);
    }

    return next;
  }

  /** Reads a field and returns where the next starts, or -1 once the outcome is known. */
  private int field(int at) {
    int value = Syntax.valueStart(in, at, limit);
    int tag = value < 0 ? Tags.NONE : (int) Syntax.number(in, at, value - 1);
    if (tag == Tags.CHECKSUM) {
      return trailer(at, value);
    }

    // The digits of a tag that was cut off run straight into the next message's "8=".
    if (at > start && value > 0 && Syntax.isStart(in, value - 2, limit) && !isInProvenBody(at)) {
      return broken(value - 2);
    }

    value = Math.max(value, at);
    int valueEnd = Tags.lengthOf(tag) == Tags.NONE ? valueEnd(tag, value) : dataEnd(tag, value);
    if (valueEnd < 0) {
      return -1;
    }

    add(tag, at, value, valueEnd);
    int next = valueEnd + separator.length();
    if (tag == Tags.BODY_LENGTH && message.count() == 2) {
      this.bodyStart = next;
      this.bodyLength = Syntax.number(in, value, valueEnd);
    }

    if (next < limit && Syntax.isLineEnd(in[next]) && !isInProvenBody(next)) {
      boolean whole = bodyLength > 0 && skip(bodyStart, bodyLength) == next;
      return whole ? stop(Outcome.COMPLETE, next) : broken(next);
    }

    return next;
  }

  private int trailer(int at, int value) {
    int valueEnd = value;
    while (valueEnd < Math.min(limit, value + 3)
        && Character.isLetterOrDigit(in[valueEnd])
        && !Syntax.isStart(in, valueEnd, limit)) {
      valueEnd++;
    }

    if (valueEnd == limit && valueEnd < value + 3) {
      return stop(Outcome.UNFINISHED, limit);
    }

    message.add(Tags.CHECKSUM, in, at, value, valueEnd);
    return stop(
        Outcome.COMPLETE, separator.isAt(valueEnd) ? valueEnd + separator.length() : valueEnd);
  }

  private int valueEnd(int tag, int value) {
    boolean isFreeText =
        tag == Tags.TEXT || Tags.lengthOf(tag) != Tags.NONE || Secrets.isSecret(tag);
    boolean quoting = false;
    byte first = separator.firstByte();
    for (int i = value; i < limit; i++) {
      byte character = in[i];
      if (character == first && separator.isAt(i)) {
        int next = i + separator.length();
        boolean trailer = Syntax.has(in, next, limit, "10=");
        if (trailer && !isInProvenBody(next)) {
          return i;
        } else if (!trailer && !quoting && endsValue(next, isFreeText)) {
          return i;
        }

        quoting &= !trailer;
      } else if (character == '8' && Syntax.isStart(in, i, limit)) {
        if (!isInProvenBody(i)) {
          return broken(i);
        }

        // Text that quotes a message keeps that message's fields to itself.
        quoting = separator.isAt(Syntax.versionEnd(in, i, limit));
      } else if (Syntax.isLineEnd(character) && !isInProvenBody(i)) {
        if (tag != Tags.TEXT && Tags.lengthOf(tag) == Tags.NONE) {
          return broken(i);
        }

        this.firstLineEnd = firstLineEnd < 0 ? i : firstLineEnd;
      }
    }

    return stop(Outcome.UNFINISHED, limit);
  }

  // A printable separator with no tag after it is part of the value.
  private boolean endsValue(int next, boolean isFreeText) {
    return Syntax.valueStart(in, next, limit) > 0
        || (next < limit && Syntax.isLineEnd(in[next]) && !isInProvenBody(next))
        || (separator.firstByte() == Syntax.SOH && !isFreeText);
  }

  private int dataEnd(int tag, int value) {
    int previous = message.count() - 1;
    boolean stated = message.tag(previous) == Tags.lengthOf(tag);
    int valueEnd = stated ? skip(value, message.number(previous)) : -1;
    int wrapped = tag == Tags.XML_DATA ? wrappedStart(in, value, limit) : -1;
    if (valueEnd >= 0 && endsData(valueEnd, value, wrapped)) {
      return valueEnd;
    }

    if (stated && message.number(previous) < bodyLength && isLastAndShort(value)) {
      return stop(Outcome.UNFINISHED, limit);
    }

    message.flag(Flags.BAD_DATA_LENGTH);
    return wrapped < 0 ? valueEnd(tag, value) : wrapperEnd(wrapped);
  }

  private boolean endsData(int at, int value, int wrapped) {
    int starts = innerStarts;
    if (!separator.isAt(at) || Syntax.valueStart(in, at + separator.length(), limit) < 0) {
      return false;
    }

    if (wrapped > value) {
      return starts <= 1 && Syntax.has(in, at - WRAPPER_CLOSE.length(), limit, WRAPPER_CLOSE);
    }

    return starts <= (wrapped < 0 ? 0 : 1) || isInProvenBody(at);
  }

  // A data field that the file's end cuts off may hold what looks like a trailer.
  private boolean isLastAndShort(int from) {
    for (int i = from; i < limit; i++) {
      if (Syntax.isStart(in, i, limit) || (Syntax.isLineEnd(in[i]) && i == limit - 1)) {
        return false;
      }
    }

    int trailer = skip(bodyStart, bodyLength);
    return trailer < 0 || trailer + "10=".length() > limit;
  }

  private int wrapperEnd(int wrapped) {
    for (int i = wrapped + 1; i < limit; i++) {
      if (Syntax.has(in, i, limit, WRAPPER_CLOSE) && separator.isAt(i + WRAPPER_CLOSE.length())) {
        return i + WRAPPER_CLOSE.length();
      }

      if (Syntax.isLineEnd(in[i]) || Syntax.isStart(in, i, limit)) {
        return broken(i);
      }
    }

    return stop(Outcome.UNFINISHED, limit);
  }

  private void add(int tag, int at, int value, int valueEnd) {
    if (tag == Tags.NONE) {
      message.flag(Flags.BAD_FIELD);
    }

    if (Tags.lengthOf(tag) == Tags.NONE) {
      message.add(tag, in, at, value, valueEnd);
    } else {
      byte[] field = separator.withSoh(at, valueEnd);
      message.add(tag, field, 0, value - at, field.length);
    }
  }

  private boolean isInProvenBody(int at) {
    if (separator.length() == 1 && at >= bodyStart + bodyLength) {
      return false;
    }

    if (provenTrailer == NOT_CHECKED) {
      this.provenTrailer = findProvenTrailer();
    }

    return at < provenTrailer;
  }

  private int findProvenTrailer() {
    if (bodyLength <= 0) {
      return -1;
    }

    int trailer = skip(bodyStart, bodyLength);
    if (trailer < 0 || !Syntax.has(in, trailer, limit, "10=")) {
      return -1;
    }

    if (!separator.isAt(trailer - separator.length())) {
      return -1;
    }

    if (innerStarts == 0) {
      return trailer;
    }

    // The length of a truncated message can point at a later message's trailer by chance.
    byte[] summed = separator.withSoh(start, trailer);
    long stated = Syntax.number(in, trailer + 3, Math.min(limit, trailer + 6));
    return stated == Words.sum(summed, summed.length) ? trailer : -1;
  }

  /** The index that is so many bytes on, with a separator counted as one, or -1. */
  private int skip(int from, long count) {
    this.innerStarts = 0;
    if (count < 0 || count > limit - from) {
      return -1;
    }

    int at = from;
    for (long left = count; left > 0; left--) {
      if (at >= limit || (Syntax.isStart(in, at, limit) && ++innerStarts > MAX_INNER_STARTS)) {
        return -1;
      }

      at += separator.isAt(at) ? separator.length() : 1;
    }

    return at;
  }

  private int broken(int at) {
    return stop(Outcome.BROKEN, firstLineEnd < 0 ? at : firstLineEnd);
  }

  private int stop(Outcome result, int at) {
    this.outcome = result;
    this.end = at;
    return -1;
  }
}
