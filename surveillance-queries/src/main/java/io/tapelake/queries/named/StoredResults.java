package io.tapelake.queries.named;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Rows;
import io.tapelake.queries.WorkTables;
import io.tapelake.tables.DerivedTables;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code query_results}, as it was when loaded. A run and all its rows are one commit,
 * which fails if another run has been stored since.
 */
final class StoredResults {
  static final String TABLE = "query_results";

  private static final String KIND = "kind";
  private static final String RUN = "RUN";
  private static final String ROW = "ROW";
  private static final Type TEXT = Types.StringType.get();
  private static final Type LONG = Types.LongType.get();
  private static final Type TIME = Types.TimestampType.withZone();
  private static final Schema SCHEMA =
      new Schema(
          required(1, "query", TEXT, "The investigation, with its arguments"),
          required(2, "trading_date", Types.DateType.get(), "The closed day"),
          required(3, "version", Types.IntegerType.get(), "From 1. Late data makes another"),
          required(4, KIND, TEXT, "RUN, once for each version, or ROW"),
          optional(5, "row_number", LONG, "The row's place in the result, from 1"),
          optional(6, "desk", TEXT, "The row's desk, if it has one"),
          optional(7, "result", TEXT, "The row, as a JSON object"),
          optional(8, "row_count", LONG, "How many rows the run gave"),
          optional(9, "pins", TEXT, "The commits that the run read, for --as-of"),
          optional(10, "sql", TEXT, "The run's query, before it was pinned"),
          optional(11, "day_checked_at", TIME, "The check of the day that made the run due"),
          optional(12, "stored_at", TIME, "When the run ended"));

  // Finding what is due then reads no results.
  private static final PartitionSpec SPEC = PartitionSpec.builderFor(SCHEMA).identity(KIND).build();

  private static final String CURRENT =
      """
      SELECT query, trading_date, version, row_number, desk, result
      FROM (SELECT *, max(version) OVER (PARTITION BY query, trading_date) AS latest FROM query_results)
      WHERE kind = 'ROW' AND version = latest
      """;

  /** One investigation for one day. */
  record Key(String query, LocalDate day) {}

  /** Its latest run. */
  record Run(int version, Instant dayCheckedAt) {}

  private final @Nullable Table table;
  private final @Nullable Snapshot base;
  private final Map<Key, Run> runs = new HashMap<>();

  private StoredResults(@Nullable Table table) {
    this.table = table;
    this.base = table == null ? null : table.currentSnapshot();
    if (table != null) {
      for (Record row :
          WorkTables.read(
              IcebergGenerics.read(table)
                  .select("query", "trading_date", "version", "day_checked_at")
                  .where(Expressions.equal(KIND, RUN)))) {
        runs.merge(
            new Key((String) row.getField("query"), (LocalDate) row.getField("trading_date")),
            new Run(
                (Integer) row.getField("version"),
                ((OffsetDateTime) row.getField("day_checked_at")).toInstant()),
            (a, b) -> a.version() > b.version() ? a : b);
      }
    }
  }

  /** To read only. A missing table has no runs. */
  static StoredResults find(Lake lake) {
    return new StoredResults(WorkTables.find(lake, TABLE));
  }

  static StoredResults open(Lake lake) {
    return new StoredResults(create(lake));
  }

  static Table create(Lake lake) {
    Table table = WorkTables.open(lake, TABLE, SCHEMA, SPEC);
    DerivedTables.defineView(
        lake,
        "current_" + TABLE,
        SCHEMA.select("query", "trading_date", "version", "row_number", "desk", "result"),
        CURRENT);
    return table;
  }

  @Nullable Run latest(Key key) {
    return runs.get(key);
  }

  /**
   * Runs a query, and stores its rows as the key's next version.
   *
   * @return how many there were
   */
  long store(Key key, Instant dayCheckedAt, String pins, String sql, Consumer<Rows> query) {
    Table target = Objects.requireNonNull(table);
    Run last = runs.get(key);
    Record blank = GenericRecord.create(target.schema());
    blank.setField("query", key.query());
    blank.setField("trading_date", key.day());
    blank.setField("version", last == null ? 1 : last.version() + 1);

    Record row = blank.copy(KIND, ROW);
    DataFile rows =
        WorkTables.write(target, partition(ROW), out -> query.accept(new Writer(row, out)));
    Record run = blank.copy(KIND, RUN);
    run.setField("row_count", rows.recordCount());
    run.setField("pins", pins);
    run.setField("sql", sql);
    run.setField("day_checked_at", dayCheckedAt.atOffset(ZoneOffset.UTC));
    run.setField(
        "stored_at", Instant.now().truncatedTo(ChronoUnit.MILLIS).atOffset(ZoneOffset.UTC));

    AppendFiles append =
        target
            .newAppend()
            .appendFile(WorkTables.write(target, partition(RUN), out -> out.accept(run)));
    if (rows.recordCount() > 0) {
      append.appendFile(rows);
    }

    if (!WorkTables.commitAfter(base, append)) {
      throw new TapelakeException(
          "Cannot store the result of %s for %s: another run has changed %s meanwhile."
              .formatted(key.query(), key.day(), TABLE));
    }

    return rows.recordCount();
  }

  private static StructLike partition(String kind) {
    return GenericRecord.create(SPEC.partitionType()).copy(KIND, kind);
  }

  private static final class Writer implements Rows {
    private final Record blank;
    private final Consumer<Record> out;
    private List<String> columns = List.of();
    private long count;

    Writer(Record blank, Consumer<Record> out) {
      this.blank = blank;
      this.out = out;
    }

    @Override
    public void start(List<String> names) {
      if (new HashSet<>(names).size() < names.size()) {
        throw new TapelakeException("Cannot store a result whose columns repeat a name: " + names);
      }

      this.columns = names;
    }

    @Override
    public void add(List<@Nullable Object> values) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        fields.put(columns.get(i), values.get(i));
      }

      Record row = blank.copy();
      row.setField("row_number", ++count);
      row.setField("desk", fields.get("desk") instanceof String desk ? desk : null);
      row.setField("result", JsonUtil.generate(json -> write(json, fields), false));
      out.accept(row);
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
      if (value == null || value instanceof Boolean) {
        json.writeObject(value);
      } else if (value instanceof BigDecimal decimal) {
        json.writeNumber(decimal.stripTrailingZeros().toPlainString());
      } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
        json.writeNumber(number.toString());
      } else if (value instanceof ByteBuffer bytes) {
        json.writeBinary(ByteBuffers.toByteArray(bytes));
      } else if (value instanceof List<?> list) {
        json.writeStartArray();
        for (Object item : list) {
          write(json, item);
        }

        json.writeEndArray();
      } else if (value instanceof Map<?, ?> map) {
        json.writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          json.writeFieldName(String.valueOf(entry.getKey()));
          write(json, entry.getValue());
        }

        json.writeEndObject();
      } else {
        json.writeString(
            (value instanceof OffsetDateTime time ? time.toInstant() : value).toString());
      }
    }
  }
}
