package io.tapelake.http;

/** The fixed limits on what a sender may ask. */
final class Limits {
  static final int BODY_BYTES = 4 << 20;
  static final int EVENTS = 10_000;
  static final int EVENT_BYTES = 64 << 10;
  static final int FIELDS = 256;
  static final int NESTING = 16;
  static final int ID_LENGTH = 256;
  static final int ORDERS_OF_AN_ID = 1000;
  static final int SENDERS = 64;
  static final int CHANNELS_OF_A_SENDER = 64;

  /** How many bad lines, warnings or gaps one reply lists. */
  static final int LISTED = 100;

  private Limits() {}
}
