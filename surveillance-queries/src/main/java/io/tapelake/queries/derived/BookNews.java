package io.tapelake.queries.derived;

/** How the new rows of one symbol at one venue lie among those that a table already covers. */
final class BookNews {
  private long lastOldNs = Long.MIN_VALUE;
  private long firstNewNs = Long.MAX_VALUE;

  void add(long tsNs, boolean isOld) {
    if (isOld) {
      this.lastOldNs = Math.max(lastOldNs, tsNs);
    } else {
      this.firstNewNs = Math.min(firstNewNs, tsNs);
    }
  }

  /** Notes a new row that bears on any earlier time. */
  void addTimeless() {
    this.firstNewNs = Long.MIN_VALUE;
  }

  long lastOldNs() {
    return lastOldNs;
  }

  boolean hasOld() {
    return lastOldNs != Long.MIN_VALUE;
  }

  /** Whether the stored rows must go, as a new row is not later than all that they came from. */
  boolean isLate() {
    return hasOld() && firstNewNs <= lastOldNs;
  }

  /** From when rows are to be written. {@link Long#MAX_VALUE} if nothing is new. */
  long fromNs() {
    return isLate() ? Long.MIN_VALUE : firstNewNs;
  }
}
