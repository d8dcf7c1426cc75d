package io.tapelake.tables;

import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.ColumnValues;
import io.tapelake.events.EventTable;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.PropertyUtil;

/** Writes batches to new data files of one table, a file for each UTC day. Not thread-safe. */
public final class BatchWriter implements Closeable {
  private static final long MICROS_PER_DAY = Duration.ofDays(1).toNanos() / 1000;
  private static final int NO_DAY = Integer.MIN_VALUE;
  private static final int ZSTD_LEVEL = 1;
  private static final int MAX_OPEN_FILES = 8;
  private static final long MAX_BUFFERED_BYTES = 256L << 20;

  private final EventTable events;
  private final PartitionSpec spec;
  private final FileIO io;
  private final OutputFileFactory.Builder names;
  private final long rowGroupBytes;
  private final long fileBytes;
  private final PageCompressor compressor;
  private final Map<Integer, DataFileWriter> openByDay = new LinkedHashMap<>(16, 0.75f, true);
  private final List<DataFile> finished = new ArrayList<>();
  private final Set<Integer> filled = new HashSet<>();
  private Layout layout;

  /**
   * Writes under the schema and partitioning that the table has now.
   *
   * @throws io.tapelake.events.TapelakeException if those cannot hold the events
   */
  public BatchWriter(Table table, EventTable events) {
    this.events = events;
    this.layout = Layout.of(table, events);
    this.spec = table.spec();
    this.io = table.io();
    this.names = OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET);
    this.rowGroupBytes =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
    this.fileBytes =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    this.compressor = new PageCompressor(ZSTD_LEVEL);
  }

  /** Whether no rows have been written since the last {@link #finish}. */
  public boolean isIdle() {
    return openByDay.isEmpty() && finished.isEmpty();
  }

  /** While idle, takes up the mapped columns of a newer state of the same table. */
  public void follow(Table table) {
    if (!isIdle()) {
      throw new IllegalStateException("Cannot change the columns of files that are being written");
    }

    this.layout = Layout.of(table, events);
  }

  /**
   * The field ids of the columns that may have been given values since the last {@link #finish}.
   * {@link GuardedCommits#append} needs them.
   */
  public Set<Integer> filledColumns() {
    Set<Integer> ids = new HashSet<>(filled);
    events.columns().forEach(column -> ids.add(layout.id(column)));
    return ids;
  }

  public void write(Batch batch) throws IOException {
    if (batch.table() != events) {
      throw new IllegalArgumentException("Cannot write " + batch.table() + " to " + events);
    }

    MappedBatch mapped = MappedBatch.of(batch, layout);
    filled.addAll(mapped.filled());
    ColumnValues times = batch.column(Column.TS);
    int runStart = 0;
    int runDay = NO_DAY;
    int index = 0;
    for (int row = 0; row < batch.rowCount(); row++) {
      int day = times.has(row) ? (int) Math.floorDiv(times.value(index++), MICROS_PER_DAY) : NO_DAY;
      if (day != runDay) {
        write(runDay, mapped, runStart, row);
        runStart = row;
        runDay = day;
      }
    }

    write(runDay, mapped, runStart, batch.rowCount());
  }

  /** Ends all open files, and hands over those written since the last call. */
  public List<DataFile> finish() throws IOException {
    while (!openByDay.isEmpty()) {
      finishEldest();
    }

    List<DataFile> files = List.copyOf(finished);
    finished.clear();
    filled.clear();
    return files;
  }

  /** Deletes the files that were never handed over. */
  @Override
  public void close() throws IOException {
    compressor.release();
    for (DataFileWriter file : openByDay.values()) {
      file.abandon();
      io.deleteFile(file.location());
    }

    finished.forEach(file -> io.deleteFile(file.location()));
    openByDay.clear();
    finished.clear();
  }

  private void write(int day, MappedBatch batch, int from, int to) throws IOException {
    if (from == to) {
      return;
    }

    DataFileWriter file = openByDay.get(day);
    if (file == null) {
      OutputFileFactory name =
          names
              .operationId(UUID.randomUUID().toString())
              .suffix(FileAge.suffix(Instant.now()))
              .build();
      EncryptedOutputFile output =
          spec.isPartitioned() ? name.newOutputFile(spec, partition(day)) : name.newOutputFile();
      file = new DataFileWriter(layout, output.encryptingOutputFile(), compressor, rowGroupBytes);
      openByDay.put(day, file);
    }

    file.add(batch, from, to);
    if (file.writtenBytes() >= fileBytes) {
      finish(day, file);
    }

    if (openByDay.size() > MAX_OPEN_FILES || (openByDay.size() > 1 && isShortOfMemory())) {
      finishEldest();
    }
  }

  private boolean isShortOfMemory() {
    return openByDay.values().stream().mapToLong(DataFileWriter::bufferedBytes).sum()
        > MAX_BUFFERED_BYTES;
  }

  private void finishEldest() throws IOException {
    Map.Entry<Integer, DataFileWriter> eldest = openByDay.entrySet().iterator().next();
    finish(eldest.getKey(), eldest.getValue());
  }

  private void finish(int day, DataFileWriter file) throws IOException {
    DataFiles.Builder description = DataFiles.builder(spec);
    if (spec.isPartitioned()) {
      description.withPartition(partition(day));
    }

    finished.add(file.finish(description).build());
    openByDay.remove(day);
  }

  private PartitionData partition(int day) {
    PartitionData partition = new PartitionData(spec.partitionType());
    if (day != NO_DAY) {
      partition.set(0, day);
    }

    return partition;
  }
}
