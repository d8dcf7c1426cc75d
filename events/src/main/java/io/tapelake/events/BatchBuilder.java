package io.tapelake.events;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.tapelake.events.v1.EventBatch;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Packs events of one table into columns. It can be used again after {@link #take}. */
public final class BatchBuilder {
  private static final int FULL_ROWS = 4096;
  private static final int FULL_BYTES = 768 << 10;
  private static final int BYTES_PER_VALUE = 3;

  private final EventTable table;
  private final Map<Column, ColumnPacker> packers = new EnumMap<>(Column.class);
  private final Object2IntOpenHashMap<String> codes = new Object2IntOpenHashMap<>();
  private final List<ByteString> dictionary = new ArrayList<>();
  private int rowCount;
  private int bytes;

  public BatchBuilder(EventTable table) {
    this.table = table;
    codes.defaultReturnValue(-1);
  }

  /** Adds a row, and returns roughly how many bytes it holds. */
  public int add(Event event) {
    if (event.table() != table) {
      throw new IllegalArgumentException(
          "Cannot add an event of " + event.table() + " to a batch of " + table);
    }

    int before = bytes;
    for (Column column = event.first(); column != null; column = event.after(column)) {
      ColumnPacker packer = packers.computeIfAbsent(column, ColumnPacker::new);
      packer.startRow(rowCount);
      bytes += BYTES_PER_VALUE;
      switch (column.type()) {
        case LONG, INT, DECIMAL, DATE, TIMESTAMP, BOOLEAN -> packer.add(event.number(column));
        case STRING -> packer.add(code(Objects.requireNonNull(event.string(column))));
        case BYTES -> packer.add(code(Objects.requireNonNull(event.bytes(column))));
        case LIST, MAP -> addAll(packer, event.strings(column));
      }
    }

    rowCount++;
    return bytes - before;
  }

  public boolean isEmpty() {
    return rowCount == 0;
  }

  /** Whether the batch has the size at which it should be sent. */
  public boolean isFull() {
    return rowCount >= FULL_ROWS || bytes >= FULL_BYTES;
  }

  /** The rows added so far, for the caller to give a channel, a shard and a publish time. */
  public EventBatch.Builder take() {
    EventBatch.Builder batch =
        EventBatch.newBuilder()
            .setContractVersion(Batch.CONTRACT_VERSION)
            .setTable(table.tableName())
            .setRowCount(rowCount)
            .addAllDictionary(dictionary);
    for (ColumnPacker packer : packers.values()) {
      if (!packer.isEmpty()) {
        batch.addColumns(packer.take(rowCount));
      }
    }

    codes.clear();
    dictionary.clear();
    rowCount = 0;
    bytes = 0;
    return batch;
  }

  private void addAll(ColumnPacker packer, List<String> strings) {
    packer.addSize(strings.size());
    for (String string : strings) {
      packer.add(code(string));
    }

    bytes += BYTES_PER_VALUE * strings.size();
  }

  private int code(String value) {
    bytes += value.length();
    int code = codes.getInt(value);
    if (code < 0) {
      code = dictionary.size();
      codes.put(value, code);
      dictionary.add(ByteString.copyFromUtf8(value));
    }

    return code;
  }

  // Binary values are whole messages, which never repeat.
  private int code(byte[] value) {
    bytes += value.length;
    dictionary.add(UnsafeByteOperations.unsafeWrap(value));
    return dictionary.size() - 1;
  }
}
