package io.tapelake.queries.changes;

/** What became of a row. Only {@code executions} has updates, each a pair with one fill_id. */
enum Change {
  INSERT,
  UPDATE_BEFORE,
  UPDATE_AFTER,
  DELETE
}
