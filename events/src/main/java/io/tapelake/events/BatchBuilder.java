package io.tapelake.events;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.tapelake.events.v1.EventBatch;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Packs events of one table into columns. It can be used again after {@link #take}. */
public final class BatchBuilder {
  private static final int FULL_ROWS = 4096;
  private static final int FULL_BYTES = 768 << 10;
  private static final int BYTES_PER_VALUE = 3;

  // Each collision costs a comparison of two texts.
  private static final float SPARSE = 0.25f;

  private final EventTable table;
  private final @Nullable ColumnPacker[] packers = new ColumnPacker[Slots.COUNT];
  private final Object2IntOpenHashMap<String> codes = new Object2IntOpenHashMap<>(16, SPARSE);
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
    for (int word = 0; word < Slots.WORDS; word++) {
      for (long bits = Slots.NUMBERS.in(event, word); bits != 0; bits &= bits - 1) {
        int slot = Slots.lowest(word, bits);
        startRow(slot).add(event.numberAt(slot));
      }

      for (long bits = Slots.TEXTS.in(event, word); bits != 0; bits &= bits - 1) {
        int slot = Slots.lowest(word, bits);
        startRow(slot).add(code(event.textAt(slot)));
      }

      for (long bits = Slots.OTHERS.in(event, word); bits != 0; bits &= bits - 1) {
        addOther(event, Slots.column(Slots.lowest(word, bits)));
      }

      bytes += BYTES_PER_VALUE * Long.bitCount(event.presentWord(word));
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
    for (ColumnPacker packer : packers) {
      if (packer != null && !packer.isEmpty()) {
        batch.addColumns(packer.take(rowCount));
      }
    }

    codes.clear();
    dictionary.clear();
    rowCount = 0;
    bytes = 0;
    return batch;
  }

  private ColumnPacker startRow(int slot) {
    ColumnPacker packer = packers[slot];
    if (packer == null) {
      packer = new ColumnPacker(Slots.column(slot));
      packers[slot] = packer;
    }

    packer.startRow(rowCount);
    return packer;
  }

  private void addOther(Event event, Column column) {
    ColumnPacker packer = startRow(column.slot());
    if (column.type() == ColumnType.BYTES) {
      packer.add(code(Objects.requireNonNull(event.bytes(column))));
      return;
    }

    List<String> strings = event.strings(column);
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
