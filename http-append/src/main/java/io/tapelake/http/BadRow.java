package io.tapelake.http;

/** One line or protobuf event cannot be used. The message is the cause, in lower case. */
final class BadRow extends Exception {
  private static final int QUOTED_LENGTH = 40;

  BadRow(String cause) {
    super(cause, null, false, false);
  }

  /** The start of a sender's text, for use in a cause. */
  static String quote(String text) {
    return text.codePointCount(0, text.length()) > QUOTED_LENGTH
        ? "'" + text.substring(0, text.offsetByCodePoints(0, QUOTED_LENGTH)) + "...'"
        : "'" + text + "'";
  }
}
