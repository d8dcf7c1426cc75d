package io.tapelake.queries.cases;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.tapelake.queries.IdempotentLog;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The table {@code case_history}, and its view {@code cases}. */
final class CaseTables {
  private static final Type TEXT = Types.StringType.get();
  private static final Type TIME = Types.TimestampType.withZone();
  private static final Type INT = Types.IntegerType.get();

  private static final Schema HISTORY =
      new Schema(
          required(1, "case_id", TEXT, "CASE-1, CASE-2 and so on"),
          required(2, "step", INT, "Counts the case's steps from 1"),
          required(3, "action", TEXT, "OPEN, ASSIGN, COMMENT, ESCALATE, CLOSE and so on"),
          required(4, "acted_at", TIME, "When, by the clock of the machine that recorded it"),
          required(5, "acted_by", TEXT, "Who"),
          optional(6, "note", TEXT, "The comment or reason"),
          required(7, "status", TEXT, "After the step: OPEN, ESCALATED or CLOSED"),
          required(8, "title", TEXT, "What the case is about"),
          optional(9, "assignee", TEXT, "After the step: who has the case"),
          required(
              10, "alert_ids", Types.ListType.ofRequired(13, TEXT), "After the step: its alerts"),
          optional(11, "desk", TEXT, "After the step: the desk, if all its alerts have the same"),
          required(12, "request_id", TEXT, "Names the request, so that a repeat adds nothing"));

  private static final Schema CURRENT =
      new Schema(
          optional(1, "case_id", TEXT),
          optional(2, "status", TEXT),
          optional(3, "title", TEXT),
          optional(4, "assignee", TEXT),
          optional(5, "alert_ids", Types.ListType.ofOptional(14, TEXT)),
          optional(6, "desk", TEXT),
          optional(7, "opened_at", TIME),
          optional(8, "opened_by", TEXT),
          optional(9, "updated_at", TIME),
          optional(10, "updated_by", TEXT),
          optional(11, "closed_at", TIME),
          optional(12, "close_reason", TEXT),
          optional(13, "steps", INT));

  private CaseTables() {}

  static void create(Lake lake) {
    IdempotentLog.create(lake, Cases.HISTORY, HISTORY, "case_id", "action", "request_id");
    DerivedTables.defineView(lake, "cases", CURRENT, currentSql(Cases.HISTORY));
  }

  /** Each case's state by these rows of its history. */
  static String currentSql(String history) {
    return """
        SELECT
          case_id,
          max_by(status, step) AS status,
          max_by(title, step) AS title,
          max_by(assignee, step) AS assignee,
          max_by(alert_ids, step) AS alert_ids,
          max_by(desk, step) AS desk,
          min_by(acted_at, step) AS opened_at,
          min_by(acted_by, step) AS opened_by,
          max_by(acted_at, step) AS updated_at,
          max_by(acted_by, step) AS updated_by,
          IF(max_by(status, step) = 'CLOSED',
            max_by(acted_at, step) FILTER (WHERE action = 'CLOSE')) AS closed_at,
          IF(max_by(status, step) = 'CLOSED',
            max_by(note, step) FILTER (WHERE action = 'CLOSE')) AS close_reason,
          max(step) AS steps
        FROM %s
        GROUP BY case_id
        """
        .formatted(history);
  }
}
