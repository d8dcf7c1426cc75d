package io.tapelake.tables;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.RESTException;

/**
 * A change to one table's mapped columns, made in a single commit while the archive job runs.
 *
 * <p>{@link #preview} and {@link #commit} return lines that say what it affects, or none if the
 * table is already as wanted. Both throw {@link TapelakeException} with the reason for a refusal.
 */
public final class SchemaChange {
  /** What a drop does if rows have values in the column. */
  public enum StoredValuesPolicy {
    REFUSE,
    DISCARD
  }

  private static final int TRIES = 20;

  private final EventTable table;
  private final Consumer<SchemaDraft> steps;

  private SchemaChange(EventTable table, Consumer<SchemaDraft> steps) {
    this.table = table;
    this.steps = steps;
  }

  public static SchemaChange add(MappedColumn column) {
    return new SchemaChange(column.table(), draft -> draft.add(column));
  }

  public static SchemaChange rename(EventTable table, String name, String newName) {
    return new SchemaChange(table, draft -> draft.rename(name, newName));
  }

  public static SchemaChange widen(EventTable table, String name, MappedType type) {
    return new SchemaChange(table, draft -> draft.widen(name, type));
  }

  public static SchemaChange drop(EventTable table, String name, StoredValuesPolicy policy) {
    return new SchemaChange(table, draft -> draft.drop(name, policy));
  }

  /**
   * For each table that they concern, the adding, renaming and widening that gives it these
   * columns. A column is known by its tag. None is ever dropped.
   */
  public static List<SchemaChange> declare(List<MappedColumn> columns) {
    List<SchemaChange> changes = new ArrayList<>();
    for (EventTable table : EventTable.values()) {
      List<MappedColumn> wanted = columns.stream().filter(one -> one.table() == table).toList();
      if (!wanted.isEmpty()) {
        changes.add(new SchemaChange(table, draft -> declare(draft, wanted)));
      }
    }

    return changes;
  }

  public List<String> preview(Lake lake) {
    return draft(lake.table(table), new StoredValues()).effects();
  }

  public List<String> commit(Lake lake) {
    return commit(() -> lake.table(table));
  }

  /** Drafts again after each lost race, so that the checks hold for what is committed to. */
  List<String> commit(Supplier<Table> current) {
    StoredValues stored = new StoredValues();
    String refusal = "Cannot change " + table.tableName() + ": ";
    for (int tries = 1; ; tries++) {
      try {
        SchemaDraft draft = draft(current.get(), stored);
        draft.commit();
        return draft.effects();
      } catch (CommitFailedException e) {
        if (tries == TRIES) {
          throw new TapelakeException(refusal + "others' commits kept coming first.", e);
        }
      } catch (CommitStateUnknownException e) {
        throw new TapelakeException(
            refusal + "the catalog's answer was lost. Run `schema` to see if it was changed.", e);
      } catch (RESTException e) {
        throw new TapelakeException(refusal + e.getMessage(), e);
      }
    }
  }

  private SchemaDraft draft(Table current, StoredValues stored) {
    SchemaDraft draft = new SchemaDraft(current, table, stored);
    steps.accept(draft);
    return draft;
  }

  // Renames go first, as they may free a name.
  private static void declare(SchemaDraft draft, List<MappedColumn> wanted) {
    Comparator<MappedColumn> newLast =
        Comparator.comparing(one -> draft.find(old -> old.tag().equals(one.tag())).isEmpty());
    wanted.stream().sorted(newLast).toList().forEach(draft::declare);
  }
}
