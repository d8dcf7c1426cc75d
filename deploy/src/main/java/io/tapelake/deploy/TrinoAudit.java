package io.tapelake.deploy;

import java.util.Map;

/** What the local Trino needs in order to record into the home's spool. */
final class TrinoAudit {
  /** The key by which the listener and the authenticator are told the folder. */
  static final String SPOOL_KEY = "audit.spool";

  private TrinoAudit() {}

  static String spool(Home home) {
    return Audits.folder(home).toString();
  }

  /** For {@code etc/event-listener.properties}. */
  static Map<String, String> properties(Home home) {
    return Map.of("event-listener.name", "tapelake-audit", SPOOL_KEY, spool(home));
  }
}
