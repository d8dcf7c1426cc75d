package io.tapelake.fix;

import org.jspecify.annotations.Nullable;

/**
 * A piece of a live session's input, as it was received.
 *
 * @param sequence -1 if it has none
 * @param whole whether the bytes are one message from its start to its trailer
 * @param garbled whether its length or checksum is wrong, so that a resend is to be expected
 * @param fault why it is a dead letter, or null if it is to be decoded
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes the array.
record Arrival(
    byte[] bytes,
    long ingressNs,
    long sequence,
    boolean whole,
    boolean garbled,
    @Nullable String fault) {

  private static final int OVERHEAD_BYTES = 128;

  Arrival refused(String cause) {
    return fault == null ? new Arrival(bytes, ingressNs, sequence, whole, garbled, cause) : this;
  }

  /** About how much memory it takes. */
  int weight() {
    return bytes.length + OVERHEAD_BYTES;
  }
}
