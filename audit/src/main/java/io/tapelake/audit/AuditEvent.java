package io.tapelake.audit;

import java.util.Map;

/**
 * One thing that someone did or tried.
 *
 * @param action such as {@code SIGN_IN}, {@code READ} or {@code CHANGE}
 * @param object what it was done to, such as a route, a table or a file
 * @param details such as {@code reason}, {@code before} and {@code after}. Never a secret
 */
public record AuditEvent(
    String person, String action, String object, Outcome outcome, Map<String, String> details) {
  public enum Outcome {
    ALLOWED,
    REFUSED,
    FAILED
  }

  public AuditEvent {
    details = Map.copyOf(details);
  }
}
