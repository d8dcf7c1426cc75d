package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Column;
import org.jspecify.annotations.Nullable;

/** One row's scalar columns, whether it comes from a data file, from Kafka or from a decoder. */
interface Fields {
  boolean has(Column column);

  /** As the digest takes it: a number, or the hash of text or bytes. 0 for a null. */
  long value(Column column);

  byte @Nullable [] bytes(Column column);

  @Nullable String text(Column column);

  default long valueOr(Column column, long absent) {
    return has(column) ? value(column) : absent;
  }

  static long hash(String text) {
    return HASH.hashBytesToLong(text.getBytes(UTF_8));
  }
}
