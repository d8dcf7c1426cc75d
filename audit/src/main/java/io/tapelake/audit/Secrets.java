package io.tapelake.audit;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** A last guard against a secret in a header, an address or a command's arguments. */
final class Secrets {
  private static final String HIDDEN = "***";
  private static final String WORD =
      "(?:passw(?:or)?d|secret|credential|(?:access|refresh|session)[-_]?token|api[-_]?key)";
  private static final Pattern NAME = Pattern.compile("(?i)authorization|cookie|token|" + WORD);
  private static final Pattern ASSIGNED =
      Pattern.compile("(?i)(" + WORD + "[\\w.-]{0,40}=)[^\\s&]+");
  private static final Pattern IN_ADDRESS =
      Pattern.compile("(://[^/\\s:@]{0,200}:)[^/\\s]{1,500}@");

  private Secrets() {}

  static AuditEvent hide(AuditEvent event) {
    Map<String, String> details = new HashMap<>(event.details());
    details.replaceAll((name, value) -> NAME.matcher(name).find() ? HIDDEN : hide(value));
    return new AuditEvent(
        event.person(), event.action(), hide(event.object()), event.outcome(), details);
  }

  private static String hide(String text) {
    String rest = ASSIGNED.matcher(text).replaceAll("$1" + HIDDEN);
    return IN_ADDRESS.matcher(rest).replaceAll("$1" + HIDDEN + "@");
  }
}
