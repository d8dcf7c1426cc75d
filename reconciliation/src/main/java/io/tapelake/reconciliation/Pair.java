package io.tapelake.reconciliation;

import io.tapelake.events.TapelakeException;

/**
 * An order session and a drop copy that covers it, each as the channel that carries its fills. One
 * drop copy may be in many pairs.
 */
public record Pair(String session, String dropCopy) {
  public Pair {
    if (session.isEmpty() || dropCopy.isEmpty() || session.equals(dropCopy)) {
      throw new TapelakeException(
          "Cannot pair '" + session + "' with '" + dropCopy + "': name two different channels.");
    }
  }
}
