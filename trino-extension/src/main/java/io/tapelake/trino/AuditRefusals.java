package io.tapelake.trino;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** Records refused sign-ins: 60 a minute, and then only their number. */
final class AuditRefusals {
  private static final int PER_MINUTE = 60;

  private final AuditSpool spool;
  private final InstantSource clock;
  private long minute;
  private int used;
  private long omitted;

  AuditRefusals(Path folder) {
    this(folder, InstantSource.system());
  }

  AuditRefusals(Path folder, InstantSource clock) {
    this.spool = new AuditSpool(folder);
    this.clock = clock;
  }

  /** The user is who they claimed to be. */
  synchronized void signIn(String user, String cause) {
    Instant now = clock.instant();
    if (minute != now.getEpochSecond() / 60) {
      this.minute = now.getEpochSecond() / 60;
      this.used = 0;
    }

    if (used == PER_MINUTE) {
      this.omitted++;
      return;
    }

    Map<String, String> details = new HashMap<>(Map.of("reason", cause));
    if (omitted > 0) {
      details.put("omitted", Long.toString(omitted));
    }

    spool.record(new AuditSpool.Event(now, user, "SIGN_IN", "trino", "REFUSED", details));
    this.used++;
    this.omitted = 0;
  }
}
