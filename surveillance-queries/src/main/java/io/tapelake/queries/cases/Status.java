package io.tapelake.queries.cases;

/** Where a case stands. The names are stored. */
public enum Status {
  OPEN,
  ESCALATED,
  CLOSED
}
