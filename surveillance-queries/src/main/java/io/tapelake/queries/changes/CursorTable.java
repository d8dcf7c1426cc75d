package io.tapelake.queries.changes;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.WorkTables;
import io.tapelake.tables.Lake;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The table {@code change_cursors}. It has a row for each cursor, and each change rewrites it. */
final class CursorTable {
  private static final String NAME = "change_cursors";
  private static final int TRIES = 20;
  private static final Type TEXT = Types.StringType.get();
  private static final Schema SCHEMA =
      new Schema(
          required(1, "cursor", TEXT, "The cursor's name"),
          required(2, "table_name", TEXT, "The table that it follows"),
          required(3, "batch", Types.LongType.get(), "The last batch that was acknowledged"),
          required(4, "position", TEXT, "The pins at which that batch ended"),
          optional(5, "pending", TEXT, "The pins at which the next ends, once it is handed out"));

  private CursorTable() {}

  static Table open(Lake lake) {
    return WorkTables.open(lake, NAME, SCHEMA, PartitionSpec.unpartitioned());
  }

  /** By name. */
  static Map<String, Cursor> read(Lake lake) {
    Table table = WorkTables.find(lake, NAME);
    return table == null ? Map.of() : read(table);
  }

  /**
   * Replaces a cursor, if it is still as expected. Null stands for there being none.
   *
   * @return false if it was not
   */
  static boolean swap(Lake lake, String name, @Nullable Cursor expected, @Nullable Cursor next) {
    for (int tries = 0; tries < TRIES; tries++) {
      Table table = open(lake);
      Snapshot base = table.currentSnapshot();
      Map<String, Cursor> cursors = read(table);
      if (!Objects.equals(cursors.get(name), expected)) {
        return false;
      }

      cursors.compute(name, (unused, old) -> next);
      OverwriteFiles overwrite =
          table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
      if (!cursors.isEmpty()) {
        overwrite.addFile(
            WorkTables.write(
                table, null, out -> cursors.values().forEach(one -> out.accept(row(table, one)))));
      }

      try {
        if (WorkTables.commitAfter(base, overwrite)) {
          return true;
        }
      } catch (CommitStateUnknownException e) {
        throw new TapelakeException(
            "Cannot tell whether cursor %s has moved: the catalog's answer was lost."
                .formatted(name),
            e);
      }
    }

    throw new TapelakeException(
        "Cannot move cursor " + name + ": others keep changing " + NAME + ".");
  }

  private static Map<String, Cursor> read(Table table) {
    Map<String, Cursor> cursors = new TreeMap<>();
    for (Record row : WorkTables.read(IcebergGenerics.read(table))) {
      Cursor cursor =
          new Cursor(
              (String) row.getField("cursor"),
              (String) row.getField("table_name"),
              (Long) row.getField("batch"),
              (String) row.getField("position"),
              (String) row.getField("pending"));
      cursors.put(cursor.name(), cursor);
    }

    return cursors;
  }

  private static Record row(Table table, Cursor cursor) {
    Record row = GenericRecord.create(table.schema());
    row.setField("cursor", cursor.name());
    row.setField("table_name", cursor.table());
    row.setField("batch", cursor.batch());
    row.setField("position", cursor.position());
    row.setField("pending", cursor.pending());
    return row;
  }
}
