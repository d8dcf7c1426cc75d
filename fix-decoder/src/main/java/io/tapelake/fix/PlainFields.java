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
    int fieldStart = from;
    int tag = Tags.NONE;
    int valueStart = from;
    int nextField = from;
    while (nextField + Long.BYTES <= limit) {
      long word = Words.at(in, nextField);
      int digits = Words.digits(word);
      if (digits == 0 || digits == Long.BYTES || in[nextField + digits] != '=') {
        break;
      }

      int nextTag = Words.number(word, digits);
      if (nextTag == Tags.NONE || nextTag == Tags.CHECKSUM) {
        break;
      }

      // Only the tag after it shows that a field ended at its separator.
      if (nextField > fieldStart) {
        into.markPlain(tag, valueStart - from, nextField - 1 - from);
        fieldStart = nextField;
      }

      tag = nextTag;
      valueStart = fieldStart + digits + 1;
      int end = Words.plainEnd(in, valueStart, limit);
      if (end == limit || in[end] != separator || (tag < Tags.INDEXED && DATA_OR_SECRET[tag])) {
        break;
      }

      // The digits of a tag that was cut off run straight into the next message's "8=".
      if (in[valueStart] == 'F' && into.count() > 0 && Syntax.isStart(in, valueStart - 2, limit)) {
        break;
      }

      nextField = end + 1;
    }

    into.fillMarked(in, from, fieldStart, separator);
    return fieldStart;
  }
}
