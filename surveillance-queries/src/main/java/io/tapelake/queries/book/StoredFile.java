package io.tapelake.queries.book;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.DeletedRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A data file as one snapshot has it, with the deletes that then apply. Thread-safe. */
final class StoredFile {
  private final Table table;
  private final FileScanTask task;
  private final Supplier<List<RowGroup>> groups;
  private volatile @Nullable LongPredicate deleted;

  private StoredFile(Table table, FileScanTask task, Supplier<List<RowGroup>> groups) {
    this.table = table;
    this.task = task;
    this.groups = groups;
  }

  /**
   * The files that may have rows for the filter.
   *
   * @param columns all that will be read, the same for each call with this cache
   * @param bounded those whose bounds to keep from the manifests
   */
  static List<StoredFile> plan(
      Table table,
      long snapshotId,
      Expression filter,
      List<String> columns,
      List<String> bounded,
      Cache<String, List<RowGroup>> footers) {
    Set<Integer> ids = new HashSet<>();
    columns.forEach(column -> ids.add(field(table, column).fieldId()));
    List<StoredFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table
            .newScan()
            .useSnapshot(snapshotId)
            .filter(filter)
            .includeColumnStats(bounded)
            .planFiles()) {
      for (FileScanTask task : tasks) {
        DataFile file = task.file();
        Supplier<List<RowGroup>> footer = () -> footer(table, file, ids);
        files.add(new StoredFile(table, task, () -> footers.get(file.location(), footer)));
      }
    } catch (IOException | UncheckedIOException | NotFoundException e) {
      throw new TapelakeException(
          "Cannot list the files of table " + table.name() + ": " + e.getMessage(), e);
    }

    files.sort(Comparator.comparing(file -> file.data().location()));
    return files;
  }

  static NestedField field(Table table, String column) {
    NestedField field = table.schema().findField(column);
    if (field == null) {
      throw new TapelakeException(
          "Cannot read table %s: its column %s has been renamed or dropped."
              .formatted(table.name(), column));
    }

    return field;
  }

  /** The bound of an integer or date column that a manifest gives, if it does. */
  static long bound(@Nullable Map<Integer, ByteBuffer> bounds, NestedField field, long otherwise) {
    ByteBuffer bound = bounds == null ? null : bounds.get(field.fieldId());
    return bound == null
        ? otherwise
        : Conversions.<Number>fromByteBuffer(field.type(), bound).longValue();
  }

  DataFile data() {
    return task.file();
  }

  PartitionSpec spec() {
    return task.spec();
  }

  NestedField field(String column) {
    return field(table, column);
  }

  long min(String column) {
    return bound(data().lowerBounds(), field(column), Long.MIN_VALUE);
  }

  long max(String column) {
    return bound(data().upperBounds(), field(column), Long.MAX_VALUE);
  }

  List<RowGroup> groups() {
    return groups.get();
  }

  Bounds bounds(RowGroup group, String column) {
    return group.bounds(field(column).fieldId());
  }

  boolean hasDeletes() {
    return !task.deletes().isEmpty();
  }

  /** The same for two files only if they have the same rows. */
  String identity() {
    return identity(task);
  }

  static String identity(FileScanTask task) {
    StringBuilder identity = new StringBuilder(task.file().location());
    task.deletes().stream()
        .map(DeleteFile::location)
        .sorted()
        .forEach(location -> identity.append('\n').append(location));
    return identity.toString();
  }

  /** Tests a row's place in the file. */
  LongPredicate deleted() throws IOException {
    LongPredicate known = deleted;
    if (known == null) {
      known = DeletedRows.of(table, task);
      this.deleted = known;
    }

    return known;
  }

  SeekableInputStream open() {
    return table.io().newInputFile(data()).newStream();
  }

  static TapelakeException unreadable(DataFile file, Exception e) {
    Throwable cause = e instanceof UncheckedIOException ? Objects.requireNonNull(e.getCause()) : e;
    String why = e instanceof NotFoundException ? "it is gone from the store" : cause.getMessage();
    return new TapelakeException("Cannot read data file " + file.location() + ": " + why + ".", e);
  }

  private static List<RowGroup> footer(Table table, DataFile file, Set<Integer> ids) {
    try {
      return RowGroup.read(table.io(), file, ids);
    } catch (IOException | UncheckedIOException | NotFoundException e) {
      throw unreadable(file, e);
    }
  }
}
