package io.tapelake.audit;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.tapelake.tables.Journal;
import io.tapelake.tables.Lake;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The table {@code audit}. It has no {@code trading_date}, so {@code dispose} passes it by. */
public final class AuditTable {
  public static final String NAME = "audit";

  private static final String ID = "event_id";
  private static final String TIME = "event_time";
  private static final List<String> TEXTS =
      List.of("principal", "address", "sql", "reason", "before", "after");
  private static final List<String> LISTS = List.of("tables", "snapshots", "filters", "masks");

  /** Orders the names of details. */
  static final Comparator<String> COLUMNS_FIRST =
      Comparator.comparing((String name) -> !TEXTS.contains(name) && !LISTS.contains(name))
          .thenComparing(Comparator.naturalOrder());

  private AuditTable() {}

  /** Creates it if it is missing. */
  public static void createTables(Lake lake) {
    // Bounds on the other columns would copy SQL and names into the manifests.
    Journal.open(
        lake,
        NAME,
        schema(),
        Map.of(
            TableProperties.DEFAULT_WRITE_METRICS_MODE,
            "counts",
            TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + TIME,
            "full"));
  }

  /**
   * Adds, in one commit, the entries that the table lacks.
   *
   * @param entries at least one
   * @return how many it added, or -1 if another commit came first
   */
  static int add(Lake lake, List<Entry> entries) {
    Journal table = Journal.load(lake, NAME);
    List<Long> times = entries.stream().map(AuditTable::micros).toList();
    // The times skip files. Iceberg gives up on a long list of them, and then the range must do.
    Expression theirs =
        Expressions.and(
            Expressions.greaterThanOrEqual(TIME, Collections.min(times)),
            Expressions.lessThanOrEqual(TIME, Collections.max(times)),
            Expressions.in(TIME, times),
            Expressions.in(ID, entries.stream().map(Entry::id).toList()));
    Set<Object> known = new HashSet<>();
    table.rows(theirs, ID, TIME).forEach(row -> known.add(row.getField(ID)));
    List<Record> rows = new ArrayList<>();
    for (Entry entry : entries) {
      if (known.add(entry.id())) {
        rows.add(fill(table.newRow(), entry));
      }
    }

    return rows.isEmpty() || table.append(rows) ? rows.size() : -1;
  }

  private static long micros(Entry entry) {
    Instant time = entry.time();
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  private static Record fill(Record row, Entry entry) {
    AuditEvent event = entry.event();
    row.setField(TIME, entry.time().atOffset(ZoneOffset.UTC));
    row.setField("person", event.person());
    row.setField("source", entry.source());
    row.setField("action", event.action());
    row.setField("object", event.object());
    row.setField("outcome", event.outcome().name());
    row.setField(ID, entry.id());
    Map<String, String> rest = new TreeMap<>(event.details());
    TEXTS.forEach(name -> row.setField(name, rest.remove(name)));
    for (String name : LISTS) {
      String lines = rest.remove(name);
      row.setField(name, lines == null ? List.of() : lines.lines().toList());
    }

    row.setField("details", rest);
    return row;
  }

  private static Schema schema() {
    Type text = Types.StringType.get();
    return new Schema(
        required(1, TIME, Types.TimestampType.withZone(), "When it began"),
        required(2, "person", text, "Who, or which client of the catalog; empty if unknown"),
        required(3, "source", text, "What recorded it, such as trino, console, cli or catalog"),
        required(4, "action", text, "READ, CHANGE, RUN, SIGN_IN, SIGN_OUT or IMPERSONATE"),
        required(5, "object", text, "The tables, command, route or file"),
        required(6, "outcome", text, "ALLOWED, REFUSED, FAILED or STARTED"),
        optional(7, "reason", text, "The cause of a refusal or failure, or why a change was made"),
        optional(8, "sql", text, "The statement"),
        required(9, "tables", Types.ListType.ofRequired(101, text), "The tables and views used"),
        required(10, "snapshots", Types.ListType.ofRequired(102, text), "Those read, as TABLE=ID"),
        required(11, "filters", Types.ListType.ofRequired(103, text), "The row filters applied"),
        required(12, "masks", Types.ListType.ofRequired(104, text), "The columns that were masked"),
        optional(13, "before", text, "What a change replaced"),
        optional(14, "after", text, "What a change left"),
        optional(15, "principal", text, "Who signed in to Trino: a service may act for a person"),
        optional(16, "address", text, "Where the request came from"),
        required(
            17, "details", Types.MapType.ofRequired(105, 106, text, text), "What else is known"),
        required(18, ID, text, "Unique"));
  }
}
