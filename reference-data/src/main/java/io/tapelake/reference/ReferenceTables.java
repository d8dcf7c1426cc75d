package io.tapelake.reference;

import io.tapelake.events.Decimals;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The tables of reference data. A load that changes a key appends that key's whole timeline, so
 * what was known at any time is each key's rows of its latest load until then.
 */
final class ReferenceTables {
  private static final String LOAD = "load_number";
  private static final String LOADED_AT = "loaded_at";
  private static final String SOURCE = "source_file";

  /** What is now known, and the load that last added to it. */
  record Known(Map<String, List<Entry>> timelines, long lastLoad, Instant lastLoadedAt) {}

  private ReferenceTables() {}

  static @Nullable Table find(Lake lake, ReferenceKind kind) {
    try {
      return lake.catalog().loadTable(Lake.identifier(kind.tableName()));
    } catch (NoSuchTableException e) {
      return null;
    }
  }

  static Table findOrCreate(Lake lake, ReferenceKind kind) {
    Table table = find(lake, kind);
    if (table != null) {
      return table;
    }

    try {
      return lake.catalog()
          .createTable(
              Lake.identifier(kind.tableName()),
              schema(kind),
              PartitionSpec.unpartitioned(),
              Map.of(TableProperties.FORMAT_VERSION, "2"));
    } catch (AlreadyExistsException e) {
      return lake.catalog().loadTable(Lake.identifier(kind.tableName()));
    }
  }

  static Schema schema(ReferenceKind kind) {
    AtomicInteger ids = new AtomicInteger();
    List<NestedField> fields = new ArrayList<>();
    fields.add(column(kind.key(), ids).asRequired());
    kind.attributes().forEach(field -> fields.add(column(field, ids)));
    fields.add(column(Field.VALID_FROM, ids).asRequired());
    fields.add(column(Field.VALID_TO, ids).asRequired());
    fields.add(
        NestedField.required(
            ids.incrementAndGet(), LOAD, Types.LongType.get(), "Counts the table's loads from 1"));
    fields.add(
        NestedField.required(
            ids.incrementAndGet(),
            LOADED_AT,
            Types.TimestampType.withZone(),
            "When the row became known"));
    fields.add(
        NestedField.optional(
            ids.incrementAndGet(), SOURCE, Types.StringType.get(), "The file that was loaded"));
    return new Schema(fields);
  }

  static Known read(Table table, ReferenceKind kind) {
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      return read(records, kind);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Known read(Iterable<Record> records, ReferenceKind kind) {
    Map<String, List<Entry>> timelines = new HashMap<>();
    Map<String, Long> loads = new HashMap<>();
    long lastLoad = 0;
    Instant lastLoadedAt = Instant.EPOCH;
    for (Record record : records) {
      String key = (String) record.getField(kind.key().columnName());
      long load = (Long) record.getField(LOAD);
      long latest = loads.getOrDefault(key, Long.MIN_VALUE);
      if (load > latest) {
        loads.put(key, load);
        timelines.remove(key);
      }

      if (load >= latest) {
        timelines.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(entry(kind, key, record));
      }

      if (load > lastLoad) {
        lastLoad = load;
        lastLoadedAt = ((OffsetDateTime) record.getField(LOADED_AT)).toInstant();
      }
    }

    timelines.values().forEach(timeline -> timeline.sort(Comparator.comparingLong(Entry::from)));
    return new Known(timelines, lastLoad, lastLoadedAt);
  }

  /** Writes a data file, and commits nothing. */
  static DataFile write(
      Table table, ReferenceFile source, Collection<List<Entry>> timelines, long load, Instant at)
      throws IOException {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(location))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    Record template = GenericRecord.create(table.schema());
    template.setField(LOAD, load);
    template.setField(LOADED_AT, at.atOffset(ZoneOffset.UTC));
    template.setField(SOURCE, source.name());
    try (writer) {
      for (List<Entry> timeline : timelines) {
        timeline.forEach(entry -> writer.write(fill(template.copy(), source.kind(), entry)));
      }
    }

    return writer.toDataFile();
  }

  private static Record fill(Record record, ReferenceKind kind, Entry entry) {
    record.setField(kind.key().columnName(), entry.key());
    record.setField(Field.VALID_FROM.columnName(), LocalDate.ofEpochDay(entry.from()));
    record.setField(Field.VALID_TO.columnName(), LocalDate.ofEpochDay(entry.to()));
    for (Field field : kind.attributes()) {
      record.setField(
          field.columnName(),
          field.type().isList() ? entry.list(field) : entry.values().get(field));
    }

    return record;
  }

  private static Entry entry(ReferenceKind kind, String key, Record record) {
    Map<Field, Object> values = new EnumMap<>(Field.class);
    for (Field field : kind.attributes()) {
      Object value = record.getField(field.columnName());
      if (value != null && !value.equals(List.of())) {
        values.put(field, value instanceof List<?> list ? List.copyOf(list) : value);
      }
    }

    return new Entry(key, day(record, Field.VALID_FROM), day(record, Field.VALID_TO), values);
  }

  private static long day(Record record, Field field) {
    return ((LocalDate) record.getField(field.columnName())).toEpochDay();
  }

  private static NestedField column(Field field, AtomicInteger ids) {
    Type text = Types.StringType.get();
    Type type =
        switch (field.type()) {
          case ID, CODE, SECURITY_ID -> text;
          case NUMBER -> Types.DecimalType.of(Decimals.PRECISION, Decimals.SCALE);
          case TIME -> Types.TimeType.get();
          case DATE -> Types.DateType.get();
          case IDS, WEEKDAYS -> Types.ListType.ofRequired(ids.incrementAndGet(), text);
          case DATES -> Types.ListType.ofRequired(ids.incrementAndGet(), Types.DateType.get());
        };
    return NestedField.optional(
        ids.incrementAndGet(), field.columnName(), type, field.description());
  }
}
