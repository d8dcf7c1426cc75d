package io.tapelake.compaction;

import io.tapelake.events.Origin;
import java.io.Serializable;

/** A count of rows, and a digest of all their values that does not depend on their order. */
final class Tally implements Serializable {
  private long rows;
  private long digest;

  void add(RowBytes row) {
    rows++;
    digest += Origin.HASH.hashBytesToLong(row.array(), 0, row.size());
  }

  void add(Tally other) {
    rows += other.rows;
    digest += other.digest;
  }

  long rows() {
    return rows;
  }

  boolean matches(Tally other) {
    return rows == other.rows && digest == other.digest;
  }

  @Override
  public String toString() {
    return "%d rows with digest %016x".formatted(rows, digest);
  }
}
