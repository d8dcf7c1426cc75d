package io.tapelake.nasdaq;

/** The values that these decoders put in the {@code flags} column. */
final class Flags {
  static final String AFTER_END_OF_MESSAGES = "AFTER_END_OF_MESSAGES";
  static final String BAD_SYMBOL = "BAD_SYMBOL";
  static final String DUPLICATE_ORDER = "DUPLICATE_ORDER";
  static final String EXCEEDS_OPEN_QUANTITY = "EXCEEDS_OPEN_QUANTITY";
  static final String LOCATE_MISMATCH = "LOCATE_MISMATCH";
  static final String MISSING_LENGTH = "MISSING_LENGTH";
  static final String OUT_OF_ORDER = "OUT_OF_ORDER";
  static final String TIME_OUT_OF_RANGE = "TIME_OUT_OF_RANGE";
  static final String UNKNOWN_CODE = "UNKNOWN_CODE";
  static final String UNKNOWN_ORDER = "UNKNOWN_ORDER";
  static final String UNKNOWN_SIDE = "UNKNOWN_SIDE";
  static final String ZERO_QUANTITY = "ZERO_QUANTITY";

  private Flags() {}
}
