package io.tapelake.queries.asof;

import io.tapelake.events.TapelakeException;
import io.tapelake.executions.Executions;
import io.tapelake.executions.PastFills;
import io.tapelake.queries.Sql;
import io.tapelake.queries.Trino;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows at one commit. Read them through {@link #sql}, through {@link #forEach}, or by
 * scanning {@link #snapshotToScan} and keeping the rows that {@link #includes} passes.
 */
public final class PinnedTable {
  private final History history;
  private final @Nullable Commit commit;
  private final @Nullable Commit base;
  private final Surplus surplus;
  private final @Nullable Trino reader;

  /** Both commits are null for the table before its first. */
  PinnedTable(History history, @Nullable Commit commit, @Nullable Commit base, Surplus surplus) {
    this(history, commit, base, surplus, null);
  }

  private PinnedTable(
      History history,
      @Nullable Commit commit,
      @Nullable Commit base,
      Surplus surplus,
      @Nullable Trino reader) {
    this.reader = reader;
    this.history = history;
    this.commit = commit;
    this.base = base;
    this.surplus = surplus;
  }

  /** See {@link Pins#readThrough}. */
  PinnedTable readThrough(Trino trino) {
    Surplus unquoted = surplus instanceof RebuiltFills fills ? fills.neverInSql() : surplus;
    return new PinnedTable(history, commit, base, unquoted, trino);
  }

  /** The table as it is now. Do not refresh it. */
  public Table table() {
    return history.table();
  }

  /** The pinned commit, which may have expired. Null if the table had none. */
  public @Nullable Long commitId() {
    return commit == null ? null : commit.id();
  }

  public @Nullable Instant committedAt() {
    return commit == null ? null : commit.time();
  }

  /** The Kafka offsets that the commit covered. */
  public Progress progress() {
    return history.progress(commit);
  }

  /**
   * The commit's own snapshot or a later one, or null if there are no rows. To hold it keeps the
   * commit readable.
   */
  public @Nullable Long snapshotToScan() {
    return base == null ? null : base.id();
  }

  /** Whether every row of that snapshot counts, so that none need be tested. */
  public boolean includesAll() {
    return surplus.columns().isEmpty();
  }

  /** Whether a row of that snapshot was there. Only for the tables that Kafka feeds. */
  public boolean includes(
      @Nullable String kafkaTopic, @Nullable Integer kafkaPartition, @Nullable Long kafkaOffset) {
    if (history.name().equals(Executions.TABLE) || !(surplus instanceof Surplus.Records records)) {
      throw new IllegalStateException("Offsets do not tell the past rows of " + history.name());
    }

    return !records.offsets().contains(kafkaTopic, kafkaPartition, kafkaOffset);
  }

  /** The rows that the snapshot to scan lacks: fills that were busted or changed since. */
  public Collection<Record> restored() {
    requireDirect();
    return surplus instanceof RebuiltFills fills ? fills.restored() : List.of();
  }

  /**
   * Gives the rows that pass a filter, in no order. Read their fields by name.
   *
   * @param columns as the snapshot to scan names them; none for all
   */
  public void forEach(Expression filter, List<String> columns, Consumer<Record> rows) {
    if (base == null) {
      return;
    } else if (reader != null) {
      Schema stored = stored();
      TrinoScan.run(reader, sql(stored, field -> "NULL"), stored, filter, columns, rows);
      return;
    }

    IcebergGenerics.ScanBuilder scan =
        IcebergGenerics.read(table()).useSnapshot(base.id()).where(filter);
    if (!columns.isEmpty()) {
      Set<String> names = new LinkedHashSet<>(columns);
      names.addAll(surplus.columns());
      scan = scan.select(names);
    }

    give(scan.build(), rows);
    if (!restored().isEmpty()) {
      Evaluator test = new Evaluator(PastFills.schema().asStruct(), filter);
      InternalRecordWrapper wrapper = new InternalRecordWrapper(PastFills.schema().asStruct());
      restored().stream().filter(row -> test.eval(wrapper.wrap(row))).forEach(rows);
    }
  }

  /** The files of the snapshot to scan that may have rows which pass a filter. */
  public List<FileScanTask> files(Expression filter) {
    List<FileScanTask> files = new ArrayList<>();
    if (base != null) {
      try (CloseableIterable<FileScanTask> tasks =
          table().newScan().useSnapshot(base.id()).filter(filter).planFiles()) {
        tasks.forEach(files::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    return files;
  }

  /** Those of its files that may have rows which came after the commit, or changed since. */
  public List<FileScanTask> filesToTest() {
    return files(surplus.bounds());
  }

  /** Gives the pinned rows of one file. The schema must have all built-in columns. */
  public void forEach(FileScanTask file, Schema schema, Consumer<Record> rows) {
    requireDirect();
    give(StoredRows.records(table(), file, schema), rows);
  }

  /** The columns that the commit had. */
  public Schema schema() {
    Schema schema = schemaOf(commit);
    if (schema == null) {
      throw new TapelakeException(
          "Cannot read %s at %s: its columns have changed, and nothing records which it had."
              .formatted(history.name(), commit));
    }

    return schema;
  }

  /** A relation in brackets, to follow FROM, with the columns that the commit had. */
  public String sql() {
    return sql(base == null ? table().schema() : schema(), this::refusal);
  }

  /** The same with the columns that the table has now. Those that came later are null. */
  public String sqlWithTodaysColumns() {
    return sql(table().schema(), field -> "NULL");
  }

  /** Takes the SQL for a column that the snapshot to scan lacks. */
  private String sql(Schema wanted, Function<NestedField, String> absent) {
    String table = Lake.SCHEMA + "." + Sql.name(history.name());
    if (base == null) {
      return "(SELECT * FROM " + table + " WHERE false)";
    }

    Schema stored = stored();
    boolean isSame = wanted.sameSchema(stored);
    String others = surplus.sqlOfOthers();
    String sql =
        "SELECT %s FROM %s FOR VERSION AS OF %s%s"
            .formatted(
                isSame ? "*" : select(wanted, field -> past(field, stored, absent)),
                table,
                base.id(),
                others == null ? "" : "\n  WHERE " + others);
    if (surplus instanceof RebuiltFills fills && !fills.restored().isEmpty()) {
      sql +=
          "\n  UNION ALL SELECT %s\n  FROM %s"
              .formatted(select(wanted, this::restoredValue), fills.restoredSql());
    }

    return "(" + sql + ")";
  }

  private void requireDirect() {
    if (reader != null) {
      throw new IllegalStateException("A person's rows of " + history.name() + " come from Trino");
    }
  }

  private Schema stored() {
    return Objects.requireNonNullElse(schemaOf(base), table().schema());
  }

  private void give(CloseableIterable<Record> records, Consumer<Record> rows) {
    try (records) {
      for (Record row : records) {
        if (!surplus.contains(row)) {
          rows.accept(row);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable Schema schemaOf(@Nullable Commit any) {
    // Ids count from 0, so a table whose only schema has that id never had another.
    boolean isUnchanged = table().schemas().keySet().equals(Set.of(0));
    return any == null || isUnchanged ? table().schema() : table().schemas().get(any.schemaId());
  }

  private static String select(Schema wanted, Function<NestedField, String> value) {
    return wanted.columns().stream()
        .map(field -> value.apply(field) + " AS " + Sql.name(field.name()))
        .collect(Collectors.joining(", "));
  }

  /** A column that has been dropped stops only the queries that read it. */
  private String refusal(NestedField field) {
    String refusal =
        "Cannot read %s.%s at %s: its snapshot has expired, and the column has been dropped."
            .formatted(history.name(), field.name(), commit);
    return "fail(" + Sql.literal(refusal) + ")";
  }

  private static String past(
      NestedField field, Schema stored, Function<NestedField, String> absent) {
    NestedField now = stored.findField(field.fieldId());
    if (now == null) {
      return cast(absent.apply(field), field);
    }

    return now.type().equals(field.type())
        ? Sql.name(now.name())
        : cast(Sql.name(now.name()), field);
  }

  private String restoredValue(NestedField field) {
    return cast(
        PastFills.schema().findField(field.name()) == null ? "NULL" : Sql.name(field.name()),
        field);
  }

  private static String cast(String value, NestedField field) {
    return "CAST(" + value + " AS " + TrinoTypes.of(field.type()) + ")";
  }
}
