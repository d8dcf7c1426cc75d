package io.tapelake.maintenance;

/** What became of a task or of a run. */
public enum Outcome {
  /** A dry run would run it. Never recorded. */
  DUE,
  /** It is due, but went wrong before and is not tried again yet. Never recorded. */
  WAITING,
  DONE,
  FAILED,
  /** Its process ended, or lost the lease, before it did. */
  KILLED
}
