package io.tapelake.faults.truth;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;

/**
 * Reads a table with the parts of {@code IcebergGenerics}. That would open each delete file again
 * for every data file, and a long run has hundreds of both.
 */
final class TableScan {
  private final Table table;
  private final DeleteLoader deletes;

  TableScan(Table table) {
    this.table = table;
    this.deletes = new CachingLoader(table);
  }

  void forEach(Consumer<Record> rows) {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        read(task, rows);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void read(FileScanTask task, Consumer<Record> rows) throws IOException {
    GenericDeleteFilter filter =
        new GenericDeleteFilter(table.io(), task, table.schema(), table.schema()) {
          @Override
          protected DeleteLoader newDeleteLoader() {
            return deletes;
          }
        };
    Schema schema = filter.requiredSchema();
    try (CloseableIterable<Record> stored =
        Parquet.read(table.io().newInputFile(task.file()))
            .project(schema)
            .createReaderFunc(file -> GenericParquetReaders.buildReader(schema, file))
            .build()) {
      filter.filter(stored).forEach(rows);
    }
  }

  private static final class CachingLoader extends BaseDeleteLoader {
    private final Map<String, Object> files = new ConcurrentHashMap<>();

    CachingLoader(Table table) {
      super(table.io()::newInputFile);
    }

    @Override
    protected boolean canCache(long size) {
      return true;
    }

    @Override
    @SuppressWarnings("unchecked") // A file is always asked for as the same type.
    protected <V> V getOrLoad(String file, Supplier<V> content, long size) {
      return (V) files.computeIfAbsent(file, unused -> content.get());
    }
  }
}
