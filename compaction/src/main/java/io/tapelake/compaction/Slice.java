package io.tapelake.compaction;

import org.apache.flink.api.java.tuple.Tuple3;

/**
 * Consecutive rows of a sorted run. Flink sorts these by their first keys, which costs far less
 * than sorting rows.
 *
 * @param firstKey in hexadecimal; empty for the slice whose bytes are a reader's {@link Tally}
 * @param bytes compressed: each row's key and then the row, each after its length
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost.
record Slice(String firstKey, long place, byte[] bytes) {
  static Slice of(Tuple3<Long, String, byte[]> tuple) {
    return new Slice(tuple.f1, tuple.f0, tuple.f2);
  }

  /** Flink compares tuples by a field without reading those after it. */
  Tuple3<Long, String, byte[]> tuple() {
    return Tuple3.of(place, firstKey, bytes);
  }
}
