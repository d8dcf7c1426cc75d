package io.tapelake.fix;

/** The values that this decoder puts in the {@code flags} column. */
final class Flags {
  static final String BAD_BODY_LENGTH = "BAD_BODY_LENGTH";
  static final String BAD_CHECKSUM = "BAD_CHECKSUM";
  static final String BAD_DATA_LENGTH = "BAD_DATA_LENGTH";
  static final String BAD_FIELD = "BAD_FIELD";
  static final String BAD_GROUP_COUNT = "BAD_GROUP_COUNT";
  static final String BAD_NUMBER = "BAD_NUMBER";
  static final String BAD_TIME = "BAD_TIME";
  static final String CLOCK_MISMATCH = "CLOCK_MISMATCH";
  static final String MISSING_FIELD = "MISSING_FIELD";
  static final String REPEATED_EXEC_ID = "REPEATED_EXEC_ID";
  static final String REPEATED_TAG = "REPEATED_TAG";
  static final String REUSED_CLIENT_ORDER_ID = "REUSED_CLIENT_ORDER_ID";
  static final String UNKNOWN_CODE = "UNKNOWN_CODE";
  static final String UNKNOWN_ORDER = "UNKNOWN_ORDER";

  private Flags() {}
}
