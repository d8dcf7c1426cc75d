package io.tapelake.events;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import io.tapelake.events.v1.EventBatch;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Packs events of one table into columns. It can be used again after {@link #pack}. */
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

  /**
   * An {@code EventBatch} in two parts.
   *
   * @param header every field but the columns
   * @param columns that field, encoded
   */
  public record Packed(EventBatch.Builder header, ByteString columns) {
    /** The value of a Kafka record. */
    public byte[] toByteArray() {
      return header.build().toByteString().concat(columns).toByteArray();
    }
  }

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
        startRow(slot).addNumber(event.numberAt(slot));
      }

      for (long bits = Slots.TEXTS.in(event, word); bits != 0; bits &= bits - 1) {
        int slot = Slots.lowest(word, bits);
        startRow(slot).addCode(code(event.textAt(slot)));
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
  public Packed pack() {
    EventBatch.Builder header =
        EventBatch.newBuilder()
            .setContractVersion(Batch.CONTRACT_VERSION)
            .setTable(table.tableName())
            .setRowCount(rowCount)
            .addAllDictionary(dictionary);
    List<ColumnPacker> used =
        Arrays.stream(packers).filter(packer -> packer != null && !packer.isEmpty()).toList();
    ByteString columns = encode(used.stream().map(packer -> packer.finish(rowCount)).toList());
    used.forEach(ColumnPacker::clear);
    codes.clear();
    dictionary.clear();
    rowCount = 0;
    bytes = 0;
    return new Packed(header, columns);
  }

  /** As {@link #pack}, but as one message, which is slower to write. */
  public EventBatch.Builder take() {
    Packed packed = pack();
    try {
      return packed.header().mergeFrom(packed.columns());
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }

  private static ByteString encode(List<WireColumn> columns) {
    byte[] encoded = new byte[columns.stream().mapToInt(WireColumn::fieldSize).sum()];
    CodedOutputStream out = CodedOutputStream.newInstance(encoded);
    try {
      for (WireColumn column : columns) {
        column.writeTo(out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    out.checkNoSpaceLeft();
    return UnsafeByteOperations.unsafeWrap(encoded);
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
      packer.addCode(code(Objects.requireNonNull(event.bytes(column))));
      return;
    }

    List<String> strings = event.strings(column);
    packer.addSize(strings.size());
    for (String string : strings) {
      packer.addCode(code(string));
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
