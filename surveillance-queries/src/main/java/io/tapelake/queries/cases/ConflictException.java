package io.tapelake.queries.cases;

import io.tapelake.events.TapelakeException;

/** A step does not fit the case as it stands. */
public final class ConflictException extends TapelakeException {
  ConflictException(String message) {
    super(message);
  }
}
