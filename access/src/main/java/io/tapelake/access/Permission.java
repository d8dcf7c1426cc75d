package io.tapelake.access;

/** What a role may do, beyond reading the rows of its desks. */
public enum Permission {
  /** Open, comment on and close cases. */
  CASES,
  /** Make evidence packs. */
  EVIDENCE,
  /** Write regulatory exports. */
  EXPORT,
  /** See the state of feeds, tables and maintenance. */
  HEALTH,
  /** Read the audit table. */
  AUDIT
}
