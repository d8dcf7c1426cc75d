package io.tapelake.withdrawal;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The append-only table {@code withdrawals}, as it was when loaded. A withdrawal starts with a row
 * for each {@link Part}, and finishes with one more.
 */
final class WithdrawalsTable {
  private static final String NAME = "withdrawals";
  private static final String VERSION_PROPERTY = "tapelake.withdrawals-version";
  private static final String VERSION = "1";
  private static final String STARTED = "STARTED";
  private static final String FINISHED = "FINISHED";

  private static final Type TEXT = Types.StringType.get();
  private static final Type LONG = Types.LongType.get();
  private static final Type DATE = Types.DateType.get();
  private static final Schema SCHEMA =
      new Schema(
          required(1, "withdrawal_id", LONG, "Counts the withdrawals from 1"),
          required(2, "step", TEXT, "STARTED for each channel and input, then FINISHED once"),
          required(3, "recorded_at", Types.TimestampType.withZone(), "When the step was taken"),
          required(4, "withdrawn_by", TEXT, "Who took the step, as they gave it"),
          required(5, "reason", TEXT, "Why"),
          required(6, "request", TEXT, "The arguments that named what to withdraw"),
          optional(7, "channel", TEXT, "The channel that forgets"),
          optional(8, "channel_date", DATE, "The channel's day"),
          optional(9, "input", TEXT, "The file or feed; null for a file's remembered first bytes"),
          optional(10, "publish_ns", list(17, LONG), "With channel, names the rows and receipts"),
          optional(11, "orders", LONG, "Rows removed from orders"),
          optional(12, "market_data", LONG, "Rows removed from market_data"),
          optional(13, "dead_letters", LONG, "Rows removed from dead_letters"),
          optional(14, "trading_dates", list(18, DATE), "Those of the removed orders"),
          required(15, "tag", TEXT, "Names each changed table's snapshot before the withdrawal"),
          required(16, "tagged_tables", list(19, TEXT), "The tables that it changes"));

  private final Table table;

  private WithdrawalsTable(Table table) {
    this.table = table;
    if (!VERSION.equals(table.properties().get(VERSION_PROPERTY))) {
      throw new TapelakeException(
          "Cannot use table " + NAME + ": a later release or another program made it.");
    }
  }

  static @Nullable WithdrawalsTable find(Lake lake) {
    try {
      return new WithdrawalsTable(lake.catalog().loadTable(Lake.identifier(NAME)));
    } catch (NoSuchTableException e) {
      return null;
    }
  }

  static WithdrawalsTable findOrCreate(Lake lake) {
    WithdrawalsTable found = find(lake);
    if (found != null) {
      return found;
    }

    Map<String, String> properties =
        Map.of(TableProperties.FORMAT_VERSION, "2", VERSION_PROPERTY, VERSION);
    try {
      return new WithdrawalsTable(
          lake.catalog()
              .createTable(
                  Lake.identifier(NAME), SCHEMA, PartitionSpec.unpartitioned(), properties));
    } catch (AlreadyExistsException e) {
      return new WithdrawalsTable(lake.catalog().loadTable(Lake.identifier(NAME)));
    }
  }

  /** Oldest first. */
  List<Withdrawal> read() {
    Map<Long, List<Record>> started = new TreeMap<>();
    Map<Long, Instant> finished = new HashMap<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      for (Record record : records) {
        long id = (Long) record.getField("withdrawal_id");
        if (FINISHED.equals(record.getField("step"))) {
          finished.put(id, time(record));
        } else {
          started.computeIfAbsent(id, unused -> new ArrayList<>()).add(record);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    List<Withdrawal> all = new ArrayList<>();
    started.forEach((id, rows) -> all.add(withdrawal(id, rows, finished.get(id))));
    return List.copyOf(all);
  }

  /** Fails with a {@code ValidationException} if the table has gained rows since it was loaded. */
  void start(Withdrawal withdrawal) {
    Record shared =
        row(withdrawal, STARTED, withdrawal.startedAt(), withdrawal.by(), withdrawal.reason());
    List<Record> rows = new ArrayList<>();
    for (Part part : withdrawal.parts()) {
      Record row = shared.copy();
      row.setField("channel", part.channel());
      row.setField("channel_date", part.day());
      row.setField("input", part.input());
      row.setField("publish_ns", part.publishNs());
      row.setField("orders", part.orders());
      row.setField("market_data", part.marketData());
      row.setField("dead_letters", part.deadLetters());
      row.setField("trading_dates", part.tradingDates());
      rows.add(row);
    }

    append(rows);
  }

  /** Whoever finishes a withdrawal need not have started it. */
  static Withdrawal finish(Lake lake, Withdrawal withdrawal, Instant at, String by, String reason) {
    while (true) {
      WithdrawalsTable now = findOrCreate(lake);
      for (Withdrawal recorded : now.read()) {
        if (recorded.id() == withdrawal.id() && recorded.isFinished()) {
          return recorded;
        }
      }

      try {
        now.append(List.of(now.row(withdrawal, FINISHED, at, by, reason)));
        return withdrawal.finished(at);
      } catch (ValidationException e) {
        // Someone else's step came first.
      }
    }
  }

  private Record row(Withdrawal withdrawal, String step, Instant at, String by, String reason) {
    Record row = GenericRecord.create(table.schema());
    row.setField("withdrawal_id", withdrawal.id());
    row.setField("step", step);
    row.setField("recorded_at", at.atOffset(ZoneOffset.UTC));
    row.setField("withdrawn_by", by);
    row.setField("reason", reason);
    row.setField("request", withdrawal.request());
    row.setField("tag", withdrawal.tag());
    row.setField("tagged_tables", withdrawal.tables());
    return row;
  }

  // A plain append would be retried on top of rows with the same id.
  private void append(List<Record> rows) {
    Snapshot base = table.currentSnapshot();
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try {
      DataWriter<Record> writer =
          Parquet.writeData(table.io().newOutputFile(location))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(rows);
      }

      RowDelta append =
          table.newRowDelta().addRows(writer.toDataFile()).validateNoConflictingDataFiles();
      (base == null ? append : append.validateFromSnapshot(base.snapshotId())).commit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Withdrawal withdrawal(long id, List<Record> rows, @Nullable Instant finishedAt) {
    Record first = rows.get(0);
    return new Withdrawal(
        id,
        time(first),
        finishedAt,
        (String) first.getField("withdrawn_by"),
        (String) first.getField("reason"),
        (String) first.getField("request"),
        items(first, "tagged_tables", String.class),
        rows.stream().map(WithdrawalsTable::part).toList());
  }

  private static Part part(Record row) {
    return new Part(
        (String) row.getField("channel"),
        (LocalDate) row.getField("channel_date"),
        (String) row.getField("input"),
        items(row, "publish_ns", Long.class),
        (Long) row.getField("orders"),
        (Long) row.getField("market_data"),
        (Long) row.getField("dead_letters"),
        items(row, "trading_dates", LocalDate.class));
  }

  private static Instant time(Record row) {
    return ((OffsetDateTime) row.getField("recorded_at")).toInstant();
  }

  private static <T> List<T> items(Record row, String column, Class<T> type) {
    return ((List<?>) row.getField(column)).stream().map(type::cast).toList();
  }

  private static Type list(int id, Type element) {
    return Types.ListType.ofRequired(id, element);
  }
}
