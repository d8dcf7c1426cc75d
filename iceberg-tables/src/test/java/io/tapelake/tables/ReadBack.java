package io.tapelake.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalInputFile;

/** Checks what was written with Iceberg's and Parquet's own readers. */
final class ReadBack {
  private ReadBack() {}

  static List<Record> scan(Table table, Expression filter) throws IOException {
    return list(IcebergGenerics.read(table).where(filter).build());
  }

  static void assertRows(Load load) throws IOException {
    Map<Map<String, Object>, Integer> unmatched = new HashMap<>();
    load.rows().forEach(row -> unmatched.merge(row, 1, Integer::sum));
    for (Record record : scan(load.table(), Expressions.alwaysTrue())) {
      unmatched.merge(values(record), -1, Integer::sum);
    }

    assertThat(unmatched.entrySet().stream().filter(row -> row.getValue() != 0).limit(2))
        .as("rows that were lost (above 0) or made up (below 0)")
        .isEmpty();
  }

  /** The counts, bounds and partition of each file, and the bounds of each page. */
  static void assertStatistics(Load load) throws IOException {
    Table table = load.table();
    for (DataFile file : load.files()) {
      List<Record> records = read(table, file);
      assertThat(file.recordCount()).isEqualTo(records.size()).isPositive();
      assertThat(file.fileSizeInBytes()).isEqualTo(parquet(file).getLength());
      for (NestedField field : table.schema().columns()) {
        if (field.type().isPrimitiveType()) {
          assertColumn(file, field, column(table, records, field));
        }
      }

      if (table.spec().isPartitioned()) {
        assertThat(
                column(table, records, table.schema().findField("ts")).stream().map(ReadBack::day))
            .containsOnly(file.partition().get(0, Integer.class));
      }

      assertThat(ColumnIndexValidator.checkContractViolations(parquet(file))).isEmpty();
    }
  }

  /** A column's values in the form that Iceberg compares, with nulls. */
  static List<Object> column(Table table, List<Record> records, NestedField field) {
    InternalRecordWrapper wrapper = new InternalRecordWrapper(table.schema().asStruct());
    int position = table.schema().columns().indexOf(field);
    List<Object> values = new ArrayList<>();
    records.forEach(record -> values.add(wrapper.wrap(record).get(position, Object.class)));
    return values;
  }

  static InputFile parquet(DataFile file) {
    return new LocalInputFile(Path.of(URI.create(file.location())));
  }

  private static void assertColumn(DataFile file, NestedField field, List<Object> column) {
    int id = field.fieldId();
    List<Object> values = column.stream().filter(Objects::nonNull).toList();
    assertThat(file.valueCounts()).as(field.name()).containsEntry(id, (long) column.size());
    assertThat(file.nullValueCounts())
        .as(field.name())
        .containsEntry(id, (long) column.size() - values.size());
    if (values.isEmpty() || field.name().equals("raw") || field.name().equals("text")) {
      assertThat(file.lowerBounds()).as(field.name()).doesNotContainKey(id);
      return;
    }

    Comparator<Object> order = Comparators.forType(field.type().asPrimitiveType());
    Object least = values.stream().min(order).orElseThrow();
    Object greatest = values.stream().max(order).orElseThrow();
    Object lower = Conversions.fromByteBuffer(field.type(), file.lowerBounds().get(id));
    Object upper = Conversions.fromByteBuffer(field.type(), file.upperBounds().get(id));
    if (least instanceof String text) {
      // Bounds on text are cut short.
      assertThat(text).as(field.name()).startsWith(lower.toString());
      assertThat(order.compare(greatest, upper)).as(field.name()).isNotPositive();
    } else {
      assertThat(List.of(lower, upper)).as(field.name()).containsExactly(least, greatest);
    }
  }

  private static Integer day(Object micros) {
    return micros == null ? null : (int) Math.floorDiv((Long) micros, 86_400_000_000L);
  }

  private static List<Record> read(Table table, DataFile file) throws IOException {
    return list(
        Parquet.read(table.io().newInputFile(file))
            .project(table.schema())
            .createReaderFunc(type -> GenericParquetReaders.buildReader(table.schema(), type))
            .build());
  }

  private static List<Record> list(CloseableIterable<Record> records) throws IOException {
    try (records) {
      List<Record> list = new ArrayList<>();
      records.forEach(list::add);
      return list;
    }
  }

  private static Map<String, Object> values(Record record) {
    Map<String, Object> values = new HashMap<>();
    for (NestedField field : record.struct().fields()) {
      Object value = record.getField(field.name());
      if (value != null) {
        values.put(field.name(), value);
      }
    }

    return values;
  }
}
