package io.tapelake.events.contract;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.InvalidProtocolBufferException;
import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.EventTable;
import io.tapelake.events.v1.ChannelPosition;
import io.tapelake.events.v1.EventBatch;
import java.util.List;
import java.util.Locale;

/** All that a consumer needs to read the records of one contract version. Immutable. */
public final class Contract {
  /** The header of each record of rows that gives its version, in decimal digits. */
  public static final String VERSION_HEADER = "tapelake-contract";

  private static final Contract CURRENT =
      new Contract(Batch.CONTRACT_VERSION, currentFiles(), currentColumns());

  private final int version;
  private final FileDescriptorSet files;
  private final String columns;
  private final Terms terms;

  Contract(int version, FileDescriptorSet files, String columns) {
    this.version = version;
    this.files = files;
    this.columns = columns;
    this.terms = Terms.of(version, files, columns);
  }

  /** What this release publishes. */
  public static Contract current() {
    return CURRENT;
  }

  /**
   * Reads what {@link #descriptorSet} and {@link #columns} gave.
   *
   * @throws IllegalArgumentException if they did not
   */
  static Contract parse(int version, byte[] descriptorSet, String columns) {
    try {
      return new Contract(version, FileDescriptorSet.parseFrom(descriptorSet), columns);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("its value is no FileDescriptorSet", e);
    }
  }

  public int version() {
    return version;
  }

  /** A serialized {@code FileDescriptorSet}, as {@code protoc --descriptor_set_in} takes. */
  public byte[] descriptorSet() {
    return files.toByteArray();
  }

  /** A line for each column that a batch can have, such as {@code orders.ts_ns long}. */
  public String columns() {
    return columns;
  }

  /** Why both cannot be in use on the same topics. Empty if they can. */
  public List<String> conflictsWith(Contract other) {
    return terms.conflictsWith(other.terms);
  }

  Terms terms() {
    return terms;
  }

  private static FileDescriptorSet currentFiles() {
    return FileDescriptorSet.newBuilder()
        .addFile(EventBatch.getDescriptor().getFile().toProto())
        .addFile(ChannelPosition.getDescriptor().getFile().toProto())
        .build();
  }

  private static String currentColumns() {
    StringBuilder lines = new StringBuilder();
    for (EventTable table : EventTable.values()) {
      for (Column column : table.columns()) {
        if (!column.isDerived()) {
          lines.append(table.tableName()).append('.').append(column.columnName());
          lines.append(' ').append(type(column)).append('\n');
        }
      }
    }

    return lines.toString();
  }

  private static String type(Column column) {
    return switch (column.type()) {
      case DECIMAL -> "decimal(" + Decimals.PRECISION + "," + Decimals.SCALE + ")";
      case LONG, INT, DATE, TIMESTAMP, BOOLEAN, STRING, BYTES, LIST, MAP ->
          column.type().name().toLowerCase(Locale.ROOT);
    };
  }
}
