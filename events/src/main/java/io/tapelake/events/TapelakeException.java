package io.tapelake.events;

import org.jspecify.annotations.Nullable;

/** A failure whose message tells the user all they need, so it is shown without a stack trace. */
public class TapelakeException extends RuntimeException {
  public TapelakeException(String message) {
    super(message);
  }

  public TapelakeException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
