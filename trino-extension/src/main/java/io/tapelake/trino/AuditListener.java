package io.tapelake.trino;

import io.trino.spi.eventlistener.EventListener;
import io.trino.spi.eventlistener.QueryCompletedEvent;
import io.trino.spi.eventlistener.QueryContext;
import io.trino.spi.eventlistener.QueryCreatedEvent;
import io.trino.spi.eventlistener.QueryFailureInfo;
import io.trino.spi.eventlistener.QueryMetadata;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Records each statement once it has ended. A note is left when it begins, since rows reach the
 * client before then, and Trino may die in between.
 */
final class AuditListener implements EventListener {
  // Known by their text. A client chooses its source and tags, and could hide behind those.
  private static final Pattern PROBE = Pattern.compile("(?i)\\s*SELECT\\s+(1|version\\(\\))\\s*");
  private static final Pattern IMPERSONATION =
      Pattern.compile("Access Denied: (?:User \\S+ c|C)annot impersonate user (\\S+)");
  private static final Pattern DENIED_TABLE = Pattern.compile("\\blake\\.surveillance\\.(\\S+)");
  private static final Set<String> NOT_READY = Set.of("SERVER_STARTING_UP");
  private static final Set<String> READS = Set.of("SELECT", "EXPLAIN", "DESCRIBE");
  // A driver sends these around each EXECUTE, whose row has the statement.
  private static final Set<String> PREPARATIONS = Set.of("PREPARE", "DEALLOCATE");
  private static final Pattern OF_SESSION =
      Pattern.compile(
          "(RE)?SET (SESSION|PATH|ROLE|TIME ZONE).*|USE|START TRANSACTION|COMMIT|ROLLBACK");

  private final AuditSpool spool;

  AuditListener(AuditSpool spool) {
    this.spool = spool;
  }

  @Override
  public void queryCreated(QueryCreatedEvent event) {
    QueryMetadata query = event.getMetadata();
    if (!PROBE.matcher(query.getQuery()).matches()) {
      QueryContext context = event.getContext();
      spool.note(
          noteId(query),
          new AuditSpool.Event(
              event.getCreateTime(),
              context.getUser(),
              action(query, context),
              "",
              "STARTED",
              details(query, context)));
    }
  }

  @Override
  public void queryCompleted(QueryCompletedEvent event) {
    QueryMetadata query = event.getMetadata();
    QueryFailureInfo failure = event.getFailureInfo().orElse(null);
    boolean isIdle =
        failure == null
            ? PROBE.matcher(query.getQuery()).matches()
                || PREPARATIONS.contains(query.getUpdateType().orElse(""))
            : NOT_READY.contains(failure.getErrorCode().getName());
    if (!isIdle) {
      spool.record(describe(event));
    }

    spool.withdraw(noteId(query));
  }

  private static AuditSpool.Event describe(QueryCompletedEvent event) {
    QueryContext context = event.getContext();
    Instant time = event.getCreateTime();
    QueryTables tables = new QueryTables(event);
    Map<String, String> details = details(event.getMetadata(), context);
    details.putAll(tables.details());
    String action = action(event.getMetadata(), context);
    if (action.equals("READ") && !tables.object().isEmpty()) {
      // Or a reader could dress up what they searched for as a password.
      QueryMetadata query = event.getMetadata();
      String prepared = query.getPreparedQuery().map(sql -> sql.strip() + ";\n").orElse("");
      details.put("sql", prepared + query.getQuery());
    }

    QueryFailureInfo failure = event.getFailureInfo().orElse(null);
    if (failure == null) {
      long rows =
          action.equals("CHANGE")
              ? event.getStatistics().getWrittenRows()
              : event.getStatistics().getOutputRows();
      details.put(action.equals("CHANGE") ? "rows_written" : "rows", Long.toString(rows));
      return new AuditSpool.Event(
          time, context.getUser(), action, tables.object(), "ALLOWED", details);
    }

    String code = failure.getErrorCode().getName();
    String reason = tables.withoutMasks(failure.getFailureMessage().orElse(code));
    details.put("reason", SqlSecrets.hideInText(reason));
    details.put("error", code);
    boolean isRefused = code.equals("PERMISSION_DENIED");
    Matcher other = IMPERSONATION.matcher(reason);
    if (isRefused && other.lookingAt()) {
      // The session's user is then the one who did nothing.
      String person = context.getPrincipal().orElse(context.getOriginalUser());
      return new AuditSpool.Event(time, person, "IMPERSONATE", other.group(1), "REFUSED", details);
    }

    // Trino lists no tables for a statement that it has refused.
    Matcher denied = DENIED_TABLE.matcher(reason);
    String object = isRefused && denied.find() ? denied.group(1) : tables.object();
    String outcome = isRefused ? "REFUSED" : "FAILED";
    return new AuditSpool.Event(time, context.getUser(), action, object, outcome, details);
  }

  private static String action(QueryMetadata query, QueryContext context) {
    if (OF_SESSION.matcher(query.getUpdateType().orElse("")).matches()) {
      return "RUN";
    }

    // A statement that was not parsed has no type.
    boolean isRead = context.getQueryType().map(type -> READS.contains(type.name())).orElse(true);
    return isRead ? "READ" : "CHANGE";
  }

  private static Map<String, String> details(QueryMetadata query, QueryContext context) {
    Map<String, String> details = new HashMap<>();
    String sql = query.getQuery();
    String prepared = query.getPreparedQuery().orElse(null);
    details.put(
        "sql",
        prepared == null
            ? SqlSecrets.hide(sql)
            : SqlSecrets.hide(prepared.strip()) + ";\n" + SqlSecrets.hideParameters(sql, prepared));
    details.put("query_id", query.getQueryId());
    query.getUpdateType().ifPresent(type -> details.put("statement", type));
    context.getPrincipal().ifPresent(principal -> details.put("principal", principal));
    context.getRemoteClientAddress().ifPresent(address -> details.put("address", address));
    context.getSource().ifPresent(client -> details.put("client", SqlSecrets.hideInText(client)));
    return details;
  }

  private static String noteId(QueryMetadata query) {
    return UUID.nameUUIDFromBytes(query.getQueryId().getBytes(StandardCharsets.UTF_8)).toString();
  }
}
