package io.tapelake.queries.asof;

import io.tapelake.executions.PastFills;
import io.tapelake.queries.Sql;
import io.tapelake.queries.WorkTables;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The fills that are new or have changed since a commit of {@code executions}, and the rows that
 * the changed ones had. A few go into the SQL itself. More are written to a table, whose every
 * snapshot holds one such set, so that it needs no clearing and a query can never find it changed.
 */
final class RebuiltFills implements Surplus {
  static final String TABLE = "rebuilt_fills";
  static final int MAX_IN_SQL = 50;

  private static final String KEY = "tapelake.rebuilt-fills.v2";
  private static final String FILL_ID = "fill_id";
  private static final String DESK = "desk";
  private static final String EXISTED = "existed";

  private final Lake lake;
  private final String key;
  private final Offsets gained;
  private final PastFills past;
  private final Table executions;
  private final long baseId;
  private final int maxInSql;
  private @Nullable String stored;

  /** The key names the commit and the later snapshot, which decide everything else. */
  RebuiltFills(
      Lake lake, String key, Offsets gained, PastFills past, Table executions, long baseId) {
    this(lake, key, gained, past, executions, baseId, MAX_IN_SQL);
  }

  private RebuiltFills(
      Lake lake,
      String key,
      Offsets gained,
      PastFills past,
      Table executions,
      long baseId,
      int maxInSql) {
    this.executions = executions;
    this.baseId = baseId;
    this.maxInSql = maxInSql;
    this.lake = lake;
    this.key = key;
    this.gained = gained;
    this.past = past;
  }

  /** Values in SQL would pass by a person's row filters and masks, which the table has too. */
  RebuiltFills neverInSql() {
    return new RebuiltFills(lake, key, gained, past, executions, baseId, 0);
  }

  @Override
  public List<String> columns() {
    return Stream.concat(Offsets.COLUMNS.stream(), Stream.of(FILL_ID)).toList();
  }

  @Override
  public boolean contains(Record row) {
    return gained.contains(row) || past.changedIds().contains((String) row.getField(FILL_ID));
  }

  @Override
  public Expression bounds() {
    return past.changedIds().isEmpty()
        ? gained.bounds()
        : Expressions.or(gained.bounds(), Expressions.in(FILL_ID, past.changedIds()));
  }

  @Override
  public String sqlOfOthers() {
    String old = gained.ranges().isEmpty() ? "true" : gained.sqlOfOthers();
    if (past.changedIds().isEmpty()) {
      return old;
    }

    String ids =
        past.changedIds().size() > maxInSql
            ? "SELECT " + FILL_ID + " FROM " + stored()
            : past.changedIds().stream().map(Sql::literal).collect(Collectors.joining(", "));
    return old + "\n  AND " + FILL_ID + " NOT IN (" + ids + ")";
  }

  Collection<Record> restored() {
    return past.rows().values();
  }

  /** A relation of {@link #restored}, of which there must be some. */
  String restoredSql() {
    if (past.changedIds().size() > maxInSql) {
      return "(SELECT * FROM " + stored() + " WHERE " + EXISTED + ")";
    }

    List<NestedField> fields = PastFills.schema().columns();
    List<String> rows = new ArrayList<>();
    for (Record row : restored()) {
      rows.add(
          fields.stream()
              .map(field -> Sql.literal(row.getField(field.name())))
              .collect(Collectors.joining(", ", "(", ")")));
    }

    return "(VALUES\n    %s) AS restored (%s)"
        .formatted(
            String.join(",\n    ", rows),
            fields.stream().map(field -> Sql.name(field.name())).collect(Collectors.joining(", ")));
  }

  private String stored() {
    if (stored == null) {
      Table table = findOrCreate();
      if (find(table) == null) {
        table
            .newOverwrite()
            .overwriteByRowFilter(Expressions.alwaysTrue())
            .addFile(WorkTables.write(table, null, out -> write(table, out)))
            .set(KEY, key)
            .commit();
      }

      this.stored = "%s.%s FOR VERSION AS OF %s".formatted(Lake.SCHEMA, TABLE, find(table));
    }

    return stored;
  }

  private @Nullable Long find(Table table) {
    Long found = null;
    for (Snapshot snapshot : table.snapshots()) {
      found = key.equals(snapshot.summary().get(KEY)) ? (Long) snapshot.snapshotId() : found;
    }

    return found;
  }

  private Table findOrCreate() {
    List<NestedField> fields = new ArrayList<>();
    PastFills.schema().columns().forEach(field -> fields.add(field.asOptional()));
    fields.add(NestedField.required(0, EXISTED, Types.BooleanType.get(), "If the fill stood then"));
    return WorkTables.open(
        lake, TABLE, DerivedTables.schema(fields), PartitionSpec.unpartitioned());
  }

  /**
   * A fill's later row is written too, as one that did not exist. Its desk may be another, and
   * whoever sees that row must find its id here in order to leave it out.
   */
  private void write(Table table, Consumer<Record> out) {
    past.changedIds().forEach(id -> out.accept(row(table, id, past.rows().get(id))));
    try (CloseableIterable<Record> later =
        IcebergGenerics.read(executions)
            .useSnapshot(baseId)
            .select(FILL_ID, DESK)
            .where(Expressions.in(FILL_ID, past.changedIds()))
            .build()) {
      for (Record fill : later) {
        Record row = row(table, (String) fill.getField(FILL_ID), null);
        row.setField(DESK, fill.getField(DESK));
        out.accept(row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Record row(Table table, String id, @Nullable Record old) {
    Record row = GenericRecord.create(table.schema());
    row.setField(FILL_ID, id);
    row.setField(EXISTED, old != null);
    if (old != null) {
      old.struct()
          .fields()
          .forEach(field -> row.setField(field.name(), old.getField(field.name())));
    }

    return row;
  }
}
