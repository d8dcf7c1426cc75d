package io.tapelake.tables;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;

/** Changes to one table's mapped columns that are checked and described, but not yet committed. */
final class SchemaDraft {
  private static final int MAX_COLUMNS = 200;

  private final EventTable events;
  private final StoredValues stored;
  private final Table base;
  private final Transaction transaction;
  private final List<String> effects = new ArrayList<>();

  SchemaDraft(Table table, EventTable events, StoredValues stored) {
    this.events = events;
    this.stored = stored;
    this.base = table;
    this.transaction = table.newTransaction();
  }

  /** Empty if nothing would change. */
  List<String> effects() {
    return List.copyOf(effects);
  }

  void commit() {
    if (!effects.isEmpty()) {
      transaction.commitTransaction();
    }
  }

  void add(MappedColumn column) {
    Optional<MappedColumn> same = find(other -> other.tag().equals(column.tag()));
    if (same.isPresent() && same.get().equals(column)) {
      return;
    }

    String action = "add " + column.fullName();
    if (same.isPresent()) {
      throw refusal(
          action,
          "tag %s already goes to %s %s"
              .formatted(column.tag(), same.get().name(), same.get().type()));
    }

    requireFree(action, column.name());
    if (columns().size() >= MAX_COLUMNS) {
      throw refusal(action, "a table can have " + MAX_COLUMNS + " mapped columns");
    }

    String meaning = "Tag " + column.tag() + ", mapped from extra";
    transaction
        .updateSchema()
        .addColumn(null, column.name(), column.type().iceberg(), meaning)
        .commit();
    transaction
        .updateProperties()
        .set(Mappings.property(table().schema().findField(column.name()).fieldId()), column.tag())
        // A drop relies on the counts, which Iceberg otherwise keeps for 100 columns only.
        .set(
            TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + column.name(),
            TableProperties.DEFAULT_WRITE_METRICS_MODE_DEFAULT)
        .commit();
    say("Add %s %s, from tag %s.", column.fullName(), column.type(), column.tag());
    say("  New rows: the tag moves from extra to the column.");
    say("  A tag that fills a built-in column is not in extra, and would leave this one null.");
    if (!column.type().isText()) {
      say("  A value that does not fit stays in extra, flagged %s.", Mappings.NOT_CONVERTED);
    }

    say("  Stored rows: the column is null, and the tag stays in extra.");
    say("  Queries: extra['%s'] no longer finds the tag in new rows.", column.tag());
  }

  void rename(String name, String newName) {
    MappedColumn column = mapped("rename", name);
    if (name.equals(newName)) {
      return;
    }

    MappedColumn.requireName(events, newName);
    requireFree("rename " + column.fullName() + " to " + newName, newName);
    transaction.updateSchema().renameColumn(name, newName).commit();
    say("Rename %s to %s.", column.fullName(), newName);
    say("  Stored rows: their values appear under the new name.");
    say("  Queries and views that name %s must change. Earlier snapshots keep that name.", name);
  }

  void widen(String name, MappedType type) {
    MappedColumn column = mapped("widen", name);
    if (column.type().equals(type)) {
      return;
    }

    String obstacle = column.type().obstacleTo(type);
    if (obstacle != null) {
      throw refusal(
          "change %s from %s to %s".formatted(column.fullName(), column.type(), type), obstacle);
    }

    transaction.updateSchema().updateColumn(name, type.iceberg()).commit();
    say("Widen %s from %s to %s.", column.fullName(), column.type(), type);
    say("  Stored rows: their values read as %s. Those that did not fit stay in extra.", type);
    say("  Views that name the column must be made again. Earlier snapshots keep the old type.");
  }

  void drop(String name, SchemaChange.StoredValuesPolicy policy) {
    MappedColumn column = mapped("drop", name);
    OptionalLong count = stored.count(base, name);
    boolean isEmpty = count.equals(OptionalLong.of(0));
    String values =
        count.isPresent()
            ? String.format(Locale.ROOT, "its values (%,d)", count.getAsLong())
            : "any values it has (the table does not count them)";
    if (!isEmpty && policy == SchemaChange.StoredValuesPolicy.REFUSE) {
      throw refusal(
          "drop " + column.fullName(),
          values
              + " would be lost from the current table, as stored rows are not rewritten. To"
              + " accept that, add --discard-values");
    }

    transaction.updateSchema().deleteColumn(name).commit();
    // A catalog lets an append and a schema change pass each other unseen. With a snapshot of its
    // own, the drop conflicts with an append, and whichever is second checks again.
    transaction.newFastAppend().set("tapelake.dropped-column", name).commit();
    say("Drop %s.", column.fullName());
    say("  New rows: tag %s stays in extra.", column.tag());
    if (isEmpty) {
      say("  Stored rows: none has a value, so nothing is lost.");
    } else {
      say("  Stored rows: %s leave the current table, and do not return to extra.", values);
      say("  Earlier snapshots keep them. Receipts' digests match those rows only there.");
    }

    say("  Queries and views that name %s must change.", name);
  }

  /** Adds, renames and widens until the tag's column is this one. */
  void declare(MappedColumn wanted) {
    Optional<MappedColumn> present = find(column -> column.tag().equals(wanted.tag()));
    if (present.isEmpty()) {
      add(wanted);
    } else {
      rename(present.get().name(), wanted.name());
      widen(wanted.name(), wanted.type());
    }
  }

  Optional<MappedColumn> find(Predicate<MappedColumn> test) {
    return columns().stream().filter(test).findFirst();
  }

  private MappedColumn mapped(String verb, String name) {
    String cause;
    if (events.column(name) != null) {
      cause = "it is built in";
    } else if (table().schema().findField(name) != null) {
      cause = "it is not mapped from a tag";
    } else {
      cause = "there is no such column";
    }

    String action = verb + " " + MappedColumn.quoted(name) + " of " + events.tableName();
    return find(column -> column.name().equals(name)).orElseThrow(() -> refusal(action, cause));
  }

  private void requireFree(String action, String name) {
    Optional<MappedColumn> holder = find(column -> column.name().equals(name));
    if (holder.isPresent()) {
      throw refusal(action, "the column for tag " + holder.get().tag() + " has that name");
    }

    if (table().schema().caseInsensitiveFindField(name) != null) {
      throw refusal(action, "another column has that name");
    }

    if (table().specs().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .anyMatch(field -> field.name().equals(name))) {
      throw refusal(action, "the table's partitioning uses that name");
    }
  }

  private List<MappedColumn> columns() {
    return Mappings.of(table(), table().schema(), events).columns();
  }

  private Table table() {
    return transaction.table();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void say(String format, Object... values) {
    effects.add(format.formatted(values));
  }

  private static TapelakeException refusal(String action, String cause) {
    return new TapelakeException("Cannot " + action + ": " + cause + ".");
  }
}
