package io.tapelake.tables;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.EventValues;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/**
 * Events that have been packed, written and committed.
 *
 * @param rows what a reader should find, worked out from the events alone; nulls are left out
 */
record Load(Table table, List<DataFile> files, List<Map<String, Object>> rows) {
  static Load write(
      Table table, EventTable kind, int count, IntSupplier batchSizes, IntFunction<Event> events)
      throws IOException {
    List<Map<String, Object>> rows = new ArrayList<>();
    List<DataFile> files;
    try (BatchWriter writer = new BatchWriter(table, kind)) {
      BatchBuilder builder = new BatchBuilder(kind);
      for (long offset = 0; rows.size() < count; offset++) {
        int end = Math.min(count, rows.size() + batchSizes.getAsInt());
        while (rows.size() < end && !builder.isFull()) {
          Event event = events.apply(rows.size());
          builder.add(event);
          rows.add(expected(event, offset));
        }

        writer.write(take(builder, kind, offset));
      }

      files = writer.finish();
    }

    AppendFiles append = table.newAppend();
    files.forEach(append::appendFile);
    append.commit();
    return new Load(table, files, rows);
  }

  static Batch take(BatchBuilder builder, EventTable kind, long offset) {
    byte[] value =
        builder.take().setChannel("kanał" + offset % 3).setPublishNs(-offset).build().toByteArray();
    return Batch.parse(kind, value, "topic" + offset % 2, (int) offset % 5, offset);
  }

  private static Map<String, Object> expected(Event event, long offset) {
    Map<String, Object> row = new HashMap<>(EventValues.of(event));
    row.replaceAll((name, value) -> value instanceof BigDecimal exact ? exact.setScale(8) : value);
    if (event.has(Column.TS_NS)) {
      Instant time = Instant.ofEpochSecond(0, event.number(Column.TS_NS));
      row.put("ts", time.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC));
    }

    if (event.table().has(Column.FLAGS)) {
      row.putIfAbsent("flags", List.of());
      row.putIfAbsent("extra", Map.of());
    }

    row.put("channel", "kanał" + offset % 3);
    row.put("publish_ns", -offset);
    row.put("kafka_topic", "topic" + offset % 2);
    row.put("kafka_partition", (int) offset % 5);
    row.put("kafka_offset", offset);
    return row;
  }
}
