package io.tapelake.audit;

import java.util.HashMap;
import java.util.Map;

/**
 * One thing that someone did or tried.
 *
 * @param action such as {@code SIGN_IN}, {@code READ} or {@code CHANGE}
 * @param object what it was done to, such as a route, a table or a file
 * @param details never a secret. Those named {@code principal}, {@code address}, {@code sql},
 *     {@code reason}, {@code before} and {@code after} have columns of their own. So have {@code
 *     tables}, {@code snapshots}, {@code filters} and {@code masks}, which hold one item a line
 */
public record AuditEvent(
    String person, String action, String object, Outcome outcome, Map<String, String> details) {
  public enum Outcome {
    ALLOWED,
    REFUSED,
    FAILED,
    /** It was still running a minute later, or its process had died. */
    STARTED
  }

  public AuditEvent {
    details = Map.copyOf(details);
  }

  /** A change that was made. What did not exist, or no longer does, is the empty text. */
  public static AuditEvent change(String person, String object, String before, String after) {
    return new AuditEvent(
        person, "CHANGE", object, Outcome.ALLOWED, Map.of("before", before, "after", after));
  }

  /** The same event with one more detail. */
  public AuditEvent with(String name, String value) {
    Map<String, String> more = new HashMap<>(details);
    more.put(name, value);
    return new AuditEvent(person, action, object, outcome, more);
  }

  public AuditEvent with(Outcome other) {
    return new AuditEvent(person, action, object, other, details);
  }
}
