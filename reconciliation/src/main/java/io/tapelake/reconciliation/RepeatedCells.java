package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Column;
import io.tapelake.tables.Mappings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A file's {@code flags} and {@code extra} as they were decoded, with mapped columns put back. */
final class RepeatedCells {
  private static final long FLAGS = Fields.hash(Column.FLAGS.columnName());
  private static final long EXTRA = Fields.hash(Column.EXTRA.columnName());

  private final ParquetValueReader<Record> reader;
  private final Mappings mappings;
  private final boolean hasMapped;
  private @Nullable Record record;

  RepeatedCells(StoredTable table, MessageType file) {
    List<NestedField> fields = new ArrayList<>();
    fields.add(table.field(Column.FLAGS));
    fields.add(table.field(Column.EXTRA));
    for (NestedField field : table.mappedFields()) {
      if (Chunk.stored(file, field) != null) {
        fields.add(field);
      }
    }

    Schema schema = new Schema(fields);
    this.reader = GenericParquetReaders.buildReader(schema, file);
    this.mappings = Mappings.of(table.table(), schema, table.events());
    this.hasMapped = fields.size() > 2;
  }

  void start(PageReadStore pages) {
    reader.setPageSource(pages);
  }

  /** Reads the next rows, and adds these columns' part of the digest to their sums. */
  void read(int rows, long[] sums) {
    for (int i = 0; i < rows; i++) {
      Record row = reader.read(record);
      this.record = row;
      if (!row.get(0, List.class).isEmpty()) {
        sums[i] += flags(Mappings.decodedFlags(row));
      }

      if (hasMapped || !row.get(1, Map.class).isEmpty()) {
        sums[i] += extra(mappings.decodedExtra(row));
      }
    }
  }

  private static long flags(List<String> flags) {
    long sum = 0;
    for (String flag : flags) {
      sum += Fields.hash(flag);
    }

    return flags.isEmpty() ? 0 : HASH.hashLongLongToLong(FLAGS, sum);
  }

  private static long extra(Map<String, String> extra) {
    long sum = 0;
    for (Map.Entry<String, String> entry : extra.entrySet()) {
      sum += HASH.hashLongLongToLong(Fields.hash(entry.getKey()), Fields.hash(entry.getValue()));
    }

    return extra.isEmpty() ? 0 : HASH.hashLongLongToLong(EXTRA, sum);
  }
}
