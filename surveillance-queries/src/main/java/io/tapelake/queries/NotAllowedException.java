package io.tapelake.queries;

import io.tapelake.events.TapelakeException;

/** The access policy does not let the person see enough to do what they asked. */
public final class NotAllowedException extends TapelakeException {
  public NotAllowedException(String message) {
    super(message);
  }
}
