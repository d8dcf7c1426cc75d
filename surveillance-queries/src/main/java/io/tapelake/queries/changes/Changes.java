package io.tapelake.queries.changes;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.executions.Executions;
import io.tapelake.queries.Rows;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.Offsets;
import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.queries.asof.Pins;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one commit of a table has and another has not. It compares rows and not files, so a
 * rewrite is no change, and it reads pinned commits, so their snapshots need not exist.
 */
public final class Changes {
  private final String name;
  private final Pins from;
  private final Pins to;

  /**
   * Both pins must have the table. For a person, both must be {@linkplain Pins#readThrough read
   * through} their connection.
   */
  public Changes(String name, Pins from, Pins to) {
    this.name = name;
    this.from = from;
    this.to = to;
  }

  /** Whether the first commit was made after the second. */
  public boolean isBackward() {
    return from.sequence(name) > to.sequence(name);
  }

  /**
   * Gives the column {@code change}, and then the table's columns as they are now.
   *
   * @param warnings takes what the rows do not show
   * @return how many rows it gave
   * @throws TapelakeException before any row, if either commit cannot be read exactly
   */
  public long list(Rows rows, Consumer<String> warnings) {
    Trino reader = to.reader();
    SqlChanges sql = reader == null ? null : new SqlChanges(reader, name);
    boolean isLog = Arrays.stream(EventTable.values()).anyMatch(t -> t.tableName().equals(name));
    // From the empty table every row is new, and years of the ledger need not be read.
    boolean isFirst = from.sequence(name) == 0;
    Offsets exact = isFirst ? null : from.gainsUntil(to, name);
    Offsets butDisposed =
        exact == null && !isFirst ? from.since(LocalDate.MAX).gainsUntil(to, name) : null;
    Offsets gains = exact == null ? butDisposed : exact;
    PinnedTable later = (butDisposed == null ? to : to.since(LocalDate.MAX)).table(name);
    PinnedTable earlier =
        isLog && gains != null
            ? null
            : (butDisposed == null ? from : from.since(LocalDate.MAX)).table(name);
    if (butDisposed != null) {
      warnings.accept(
          "Records of %s were disposed of between these commits, and may be missing from the changes. The table disposals says which."
              .formatted(name));
    }

    if (sql != null) {
      return earlier == null || isFirst
          ? sql.listGains(later, gains, rows)
          : sql.listDifference(earlier, later, key(), changedDays(butDisposed != null), rows);
    }

    Schema schema = later.table().schema();
    List<String> columns = schema.columns().stream().map(NestedField::name).toList();
    rows.start(Stream.concat(Stream.of("change"), columns.stream()).toList());
    AtomicLong count = new AtomicLong();
    BiConsumer<Change, Record> out =
        (change, row) -> {
          List<@Nullable Object> values = new ArrayList<>(List.of(change.name()));
          values.addAll(RowValues.of(row, columns));
          rows.add(values);
          count.incrementAndGet();
        };
    if (earlier == null) {
      listGains(later, Objects.requireNonNull(gains), out);
    } else {
      new Difference(earlier, later, key()).list(out);
    }

    return count.get();
  }

  private @Nullable String key() {
    return name.equals(Executions.TABLE) ? "fill_id" : null;
  }

  /** Only the files can tell which days differ, and Trino would otherwise hold all in memory. */
  private String changedDays(boolean ignoresDisposals) {
    Pins earlier = ignoresDisposals ? from.since(LocalDate.MAX) : from;
    Pins later = ignoresDisposals ? to.since(LocalDate.MAX) : to;
    PinnedTable table = later.direct().table(name);
    String column = Column.TRADING_DATE.columnName();
    if (table.table().schema().findField(column) == null) {
      return "true";
    }

    Set<@Nullable Object> days = new HashSet<>();
    new Difference(earlier.direct().table(name), table, key())
        .list((change, row) -> days.add(row.getField(column)));
    return SqlChanges.among(column, days);
  }

  /**
   * The usual case, which needs no memory, and reads no file that is older than the first commit.
   */
  private void listGains(PinnedTable later, Offsets gains, BiConsumer<Change, Record> out) {
    long known = from.sequence(name);
    later.files(gains.bounds()).stream()
        .filter(file -> file.file().dataSequenceNumber() > known)
        .sorted(Comparator.comparing(file -> file.file().dataSequenceNumber()))
        .forEach(
            file ->
                later.forEach(
                    file,
                    later.table().schema(),
                    row -> {
                      if (gains.contains(row)) {
                        out.accept(Change.INSERT, row);
                      }
                    }));
  }
}
