package io.tapelake.fix;

/**
 * Reads the fields that leave {@link MessageParser} nothing to judge, as nearly all do: an ordinary
 * tag, a {@linkplain Message#isPlain(int) plain} value, one byte of separator, and then another tag
 * that is not the trailer's.
 */
final class PlainFields {
  private static final boolean[] DATA_OR_SECRET = new boolean[Tags.INDEXED];

  static {
    for (int tag = 0; tag < Tags.INDEXED; tag++) {
      DATA_OR_SECRET[tag] = Tags.lengthOf(tag) != Tags.NONE || Secrets.isSecret(tag);
    }
  }

  private PlainFields() {}

  /** Adds such fields to the message, and returns where the first other one starts. */
  static int read(byte[] in, int from, int limit, byte separator, Message into) {
    int at = from;
    int tag = Tags.NONE;
    int value = from;
    int next = from;
    while (next + Long.BYTES <= limit) {
      long word = Words.at(in, next);
      int digits = Words.digits(word);
      if (digits == 0 || digits == Long.BYTES || in[next + digits] != '=') {
        break;
      }

      int nextTag = Words.number(word, digits);
      if (nextTag == Tags.NONE || nextTag == Tags.CHECKSUM) {
        break;
      }

      // Only the tag after it shows that a field ended at its separator.
      if (next > at) {
        into.markPlain(tag, value - from, next - 1 - from);
        at = next;
      }

      tag = nextTag;
      value = at + digits + 1;
      int end = Words.plainEnd(in, value, limit);
      if (end == limit || in[end] != separator || (tag < Tags.INDEXED && DATA_OR_SECRET[tag])) {
        break;
      }

      // The digits of a tag that was cut off run straight into the next message's "8=".
      if (in[value] == 'F' && into.count() > 0 && Syntax.isStart(in, value - 2, limit)) {
        break;
      }

      next = end + 1;
    }

    into.fillMarked(in, from, at, separator);
    return at;
  }
}
