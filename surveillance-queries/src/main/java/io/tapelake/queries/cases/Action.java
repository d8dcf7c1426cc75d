package io.tapelake.queries.cases;

/** What a step of a case did. The names are stored. */
public enum Action {
  OPEN,
  ADD_ALERTS,
  ASSIGN,
  REASSIGN,
  COMMENT,
  ESCALATE,
  CLOSE,
  REOPEN;

  /** Whether it is refused when the case has changed, other than by comments, since it was seen. */
  boolean isExclusive() {
    return this != COMMENT && this != ADD_ALERTS;
  }
}
