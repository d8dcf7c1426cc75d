package io.tapelake.tables;

import com.google.protobuf.ByteString;
import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.v1.EventBatch;
import io.tapelake.events.v1.PackedColumn;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.BitSet;

/**
 * Gathers one column that the writer works out, as a batch of its own, so that the encoders need
 * not tell it from one that came from Kafka. Rows are added in order.
 */
final class SideColumn {
  private static final EventTable TABLE = EventTable.MARKET_DATA;

  private final Column carrier;
  private final EventBatch.Builder batch = EventBatch.newBuilder();
  private final PackedColumn.Builder packed = PackedColumn.newBuilder();
  private final Object2IntOpenHashMap<ByteString> codes = new Object2IntOpenHashMap<>();
  private final BitSet present = new BitSet();
  private long previous;

  /** The carrier is the column of {@code market_data} under which the values are found. */
  SideColumn(Column carrier) {
    this.carrier = carrier;
  }

  boolean has(int row) {
    return present.get(row);
  }

  boolean isEmpty() {
    return present.isEmpty();
  }

  void add(int row, long number) {
    present.set(row);
    packed.addDeltas(number - previous);
    this.previous = number;
  }

  /** Adds a row's text, or the next of a list's or map's. */
  void add(int row, ByteString text) {
    if (carrier.type().isRepeated()) {
      int last = packed.getSizesCount() - 1;
      if (has(row)) {
        packed.setSizes(last, packed.getSizes(last) + 1);
      } else {
        packed.addSizes(1);
      }
    }

    int code = codes.getOrDefault(text, -1);
    if (code < 0) {
      code = codes.size();
      codes.put(text, code);
      batch.addDictionary(text);
    }

    present.set(row);
    packed.addCodes(code);
  }

  Batch finish(int rowCount) {
    batch.setContractVersion(Batch.CONTRACT_VERSION).setTable(TABLE.tableName());
    if (!isEmpty()) {
      packed.setName(carrier.columnName()).setPresent(ByteString.copyFrom(present.toByteArray()));
      batch.addColumns(packed);
    }

    return Batch.parse(TABLE, batch.setRowCount(rowCount).build().toByteArray(), "", 0, 0);
  }
}
