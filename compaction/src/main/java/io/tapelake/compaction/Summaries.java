package io.tapelake.compaction;

/** Keys of the snapshot summaries that maintenance writes or reads. */
final class Summaries {
  /** Which rewrite made the snapshot: {@link #PACK}, {@link #FOLD} or {@link #SETTLE}. */
  static final String REWRITE = "tapelake.rewrite";

  static final String PACK = "pack";
  static final String FOLD = "fold";
  static final String SETTLE = "settle";

  /** The UTC day that a rewrite settled. */
  static final String SETTLED_DAY = "tapelake.settled-day";

  /** Milliseconds since the epoch, which retention takes in place of the snapshot's own time. */
  static final String COMMITTED_AT = "tapelake.committed-at";

  private Summaries() {}
}
