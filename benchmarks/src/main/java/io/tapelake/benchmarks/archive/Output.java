package io.tapelake.benchmarks.archive;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.tapelake.events.EventTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a contender left in the table, as Iceberg's own reader finds it.
 *
 * @param checksum the wrapping sum of a hash of each row's columns, so row order does not matter
 */
record Output(long rows, long checksum) {
  static final TableIdentifier TABLE =
      TableIdentifier.of("surveillance", EventTable.MARKET_DATA.tableName());

  /** Reads every column but those named. */
  static Output read(Table table, Set<String> leftOut) throws IOException {
    table.refresh();
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    }

    Schema schema =
        new Schema(
            table.schema().columns().stream()
                .filter(column -> !leftOut.contains(column.name()))
                .toList());
    return files.parallelStream()
        .map(file -> read(table.io().newInputFile(file.location()), schema))
        .reduce(new Output(0, 0), Output::plus);
  }

  /** From the metadata alone. */
  static long rowCount(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    return snapshot == null
        ? 0
        : PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.TOTAL_RECORDS_PROP, 0);
  }

  static long hash(Record record, HashStream64 hash) {
    hash.reset();
    for (int column = 0; column < record.size(); column++) {
      put(record.get(column), hash);
    }

    return hash.getAsLong();
  }

  private static Output read(InputFile input, Schema schema) {
    long rows = 0;
    long checksum = 0;
    HashStream64 hash = Hashing.komihash5_0().hashStream();
    try (CloseableIterable<Record> records =
        Parquet.read(input)
            .project(schema)
            .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
            .reuseContainers()
            .build()) {
      for (Record record : records) {
        rows++;
        checksum += hash(record, hash);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + input.location(), e);
    }

    return new Output(rows, checksum);
  }

  private Output plus(Output other) {
    return new Output(rows + other.rows, checksum + other.checksum);
  }

  private static void put(@Nullable Object value, HashStream64 hash) {
    hash.putBoolean(value != null);
    if (value instanceof String text) {
      hash.putString(text);
    } else if (value instanceof BigDecimal decimal) {
      hash.putLong(decimal.scaleByPowerOfTen(decimal.scale()).longValueExact())
          .putInt(decimal.scale());
    } else if (value instanceof Number number) {
      hash.putLong(number.longValue());
    } else if (value instanceof Boolean flag) {
      hash.putBoolean(flag);
    } else if (value instanceof OffsetDateTime time) {
      hash.putLong(DateTimeUtil.microsFromTimestamptz(time));
    } else if (value instanceof LocalDate date) {
      hash.putLong(date.toEpochDay());
    } else if (value instanceof List<?> items) {
      items.forEach(item -> put(item, hash));
      hash.putInt(items.size());
    } else if (value instanceof Map<?, ?> entries) {
      new TreeMap<>(entries).forEach((key, item) -> put(List.of(key, item), hash));
      hash.putInt(entries.size());
    } else if (value != null) {
      throw new IllegalArgumentException("Cannot hash a " + value.getClass().getName());
    }
  }
}
