package io.tapelake.http;

/** The values that this feed puts in the {@code flags} column. */
final class Flags {
  static final String BAD_NUMBER = "BAD_NUMBER";
  static final String BAD_TIME = "BAD_TIME";
  static final String CLOCK_MISMATCH = "CLOCK_MISMATCH";
  static final String MISSING_FIELD = "MISSING_FIELD";
  static final String REUSED_CLIENT_ORDER_ID = "REUSED_CLIENT_ORDER_ID";
  static final String UNKNOWN_CODE = "UNKNOWN_CODE";
  static final String UNKNOWN_ORDER = "UNKNOWN_ORDER";
  static final String UNKNOWN_PARENT = "UNKNOWN_PARENT";

  private Flags() {}
}
