package io.tapelake.console;

import io.javalin.http.Context;
import io.tapelake.audit.Audit;
import io.tapelake.audit.AuditEvent;
import io.tapelake.audit.AuditEvent.Outcome;
import io.tapelake.catalog.RefusalLimit;
import io.tapelake.console.api.Refusal;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes requests to the audit table. */
final class Trail {
  /** Stands for whoever has not shown who they are. */
  static final String NOBODY = "";

  private static final Logger LOG = LoggerFactory.getLogger(Trail.class);

  private final Audit audit;
  private final RefusalLimit limit;

  /** What a request has been found to be so far. */
  static final class Entry {
    final Context context;
    final String action;
    final String object;
    final Map<String, String> details = new HashMap<>();
    String person = NOBODY;

    Entry(Context context, String action, String object) {
      this.context = context;
      this.action = action;
      this.object = object;
    }
  }

  Trail(Audit audit, InstantSource clock) {
    this.audit = audit;
    this.limit = new RefusalLimit(clock);
  }

  /** Throws if it cannot be recorded, so that the reply is not sent. */
  void allowed(Entry entry) {
    if (!record(entry, Outcome.ALLOWED)) {
      throw new Refusal(
          Refusal.Code.UNAVAILABLE,
          "Cannot answer, as the audit table cannot be written. A change may have been made.");
    }
  }

  void refused(Entry entry, Refusal refusal) {
    entry.details.put("code", refusal.code().name());
    entry.details.put("reason", String.valueOf(refusal.getMessage()));
    if (entry.person.equals(NOBODY)) {
      // Strangers must not fill the table, nor hide their guesses at a user's password.
      OptionalLong omitted = limit.admit(entry.details.getOrDefault("user", NOBODY));
      if (omitted.isEmpty()) {
        return;
      } else if (omitted.getAsLong() > 0) {
        entry.details.put("omitted", Long.toString(omitted.getAsLong()));
      }
    }

    record(
        entry,
        switch (refusal.code()) {
          case NOT_SIGNED_IN, FORBIDDEN, NOT_FOUND, TOO_LARGE, TOO_MANY -> Outcome.REFUSED;
          case BAD_REQUEST, CONFLICT, FAILED, INTERNAL, UNAVAILABLE -> Outcome.FAILED;
        });
  }

  private boolean record(Entry entry, Outcome outcome) {
    Map<String, String> details = new HashMap<>(entry.details);
    put(details, "path", entry.context.path());
    put(details, "query", entry.context.queryString());
    put(details, "address", entry.context.ip());
    put(details, "forwarded_for", entry.context.header("X-Forwarded-For"));
    try {
      audit.record(new AuditEvent(entry.person, entry.action, entry.object, outcome, details));
      return true;
    } catch (RuntimeException e) {
      LOG.error("Cannot audit {} by {} ({})", entry.object, entry.person, outcome, e);
      return false;
    }
  }

  private static void put(Map<String, String> details, String key, @Nullable String value) {
    if (value != null) {
      details.put(key, value);
    }
  }
}
