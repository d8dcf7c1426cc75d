package io.tapelake.events;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import io.tapelake.events.v1.EventBatch;
import java.util.List;

/** Any bytes are refused with a cause, or are a batch that reads in full and packs again. */
public final class BatchFuzzer {
  // Events take far more memory than the batch that holds them.
  private static final int MAX_ROWS_REPACKED = 512;

  private BatchFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws InvalidProtocolBufferException {
    check(data);
  }

  /** Whether any table took the bytes. */
  static boolean check(byte[] data) throws InvalidProtocolBufferException {
    for (EventTable table : EventTable.values()) {
      Batch batch;
      try {
        batch = Batch.parse(table, data, "topic", 1, 2);
      } catch (BatchException e) {
        assertThat(e.getMessage()).isNotBlank();
        continue;
      }

      EventBatch packed = EventBatch.parseFrom(data);
      assertThat(packed.getTable()).isEqualTo(table.tableName());
      assertThat(batch.rowCount()).isEqualTo(packed.getRowCount());
      packed.getColumnsList().forEach(column -> readAll(batch, table.column(column.getName())));
      if (batch.rowCount() <= MAX_ROWS_REPACKED) {
        repack(batch);
      }

      return true;
    }

    return false;
  }

  private static void readAll(Batch batch, Column column) {
    ColumnValues values = batch.column(column);
    ColumnType type = column.type();
    int index = 0;
    for (int row = 0; row < batch.rowCount(); row++) {
      int count = values.has(row) ? 1 : 0;
      if (count > 0 && type.isRepeated()) {
        count = values.valuesBefore(row + 1) - index;
        require(count > 0 && (type == ColumnType.LIST || count % 2 == 0), column);
      }

      for (int end = index + count; index < end; index++) {
        long value = values.value(index);
        require(type.isNumber() ? type.holds(value) : value < batch.entryCount(), column);
        require(type.isNumber() || value >= 0, column);
      }
    }

    assertThat(values.valuesBefore(batch.rowCount())).isEqualTo(index);
  }

  private static void repack(Batch batch) {
    List<Event> events = batch.events();
    BatchBuilder builder = new BatchBuilder(batch.table());
    events.forEach(builder::add);
    Batch again = Batch.parse(batch.table(), builder.take().build().toByteArray(), "topic", 1, 2);
    EventDigest digest = new EventDigest();
    assertThat(again.events().stream().map(digest::of).toList())
        .isEqualTo(events.stream().map(digest::of).toList());
  }

  private static void require(boolean condition, Column column) {
    if (!condition) {
      throw new AssertionError("Column " + column + " passed with a value that it cannot hold");
    }
  }
}
