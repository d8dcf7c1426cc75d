package io.tapelake.queries;

import io.tapelake.events.TapelakeException;

/** What was named does not exist, or the person may not see it. The message is the same. */
public final class NotFoundException extends TapelakeException {
  public NotFoundException(String message) {
    super(message);
  }
}
