package io.tapelake.tables;

import java.io.IOException;
import java.util.BitSet;
import java.util.function.LongPredicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;

/** The rows that delete files take out of a data file. */
public final class DeletedRows {
  private DeletedRows() {}

  /** Tests a row's position in the task's file. */
  public static LongPredicate of(Table table, FileScanTask task) throws IOException {
    if (task.deletes().isEmpty()) {
      return position -> false;
    }

    GenericDeleteFilter filter =
        new GenericDeleteFilter(
            table.io(), task, table.schema(), new Schema(MetadataColumns.ROW_POSITION));
    if (!filter.hasEqDeletes()) {
      PositionDeleteIndex deleted = filter.deletedRowPositions();
      return deleted::isDeleted;
    }

    Schema needed = filter.requiredSchema();
    BitSet kept = new BitSet();
    try (CloseableIterable<Record> rows =
        Parquet.read(table.io().newInputFile(task.file()))
            .project(needed)
            .createReaderFunc(file -> GenericParquetReaders.buildReader(needed, file))
            .build()) {
      for (Record row : filter.filter(rows)) {
        kept.set(Math.toIntExact((long) row.getField(MetadataColumns.ROW_POSITION.name())));
      }
    }

    return position -> !kept.get((int) position);
  }
}
