package io.tapelake.events;

import com.google.protobuf.ByteString;
import io.tapelake.events.v1.EventBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The rows of one Kafka record, checked and ready to read column by column. Immutable. */
public final class Batch {
  /** The newest version of {@code events.proto} that this release writes and reads. */
  public static final int CONTRACT_VERSION = 1;

  private static final int MAX_ROWS = 65_536;
  private static final int MAX_CHANNEL_LENGTH = 1024;

  private final EventTable table;
  private final String channel;
  private final int rowCount;
  private final OptionalLong heartbeatNs;
  private final List<ByteString> dictionary;
  private final Map<Column, ColumnValues> columns = new EnumMap<>(Column.class);

  private Batch(EventTable table, EventBatch batch) {
    this.table = table;
    this.channel = batch.getChannel();
    this.rowCount = batch.getRowCount();
    this.heartbeatNs =
        batch.hasHeartbeatNs() ? OptionalLong.of(batch.getHeartbeatNs()) : OptionalLong.empty();
    this.dictionary = new ArrayList<>(batch.getDictionaryList());
  }

  /**
   * Reads the value of a record on one of the table's topics.
   *
   * @throws BatchException if it is not a valid batch of that table
   */
  public static Batch parse(
      EventTable table, byte[] value, String topic, int partition, long offset) {
    EventBatch.Builder header = EventBatch.newBuilder();
    List<WireColumn> columns;
    try {
      columns = WireColumn.readAll(value, header);
    } catch (IOException e) {
      throw BatchException.notProtobuf();
    }

    EventBatch packed = checked(table, header.build());
    Batch batch = new Batch(table, packed);
    ColumnUnpacker unpacker = new ColumnUnpacker(packed);
    for (WireColumn values : columns) {
      Column column = table.column(values.rest().getName());
      if (column == null || column.isDerived()) {
        throw new BatchException("it has a column that no batch of " + table.tableName() + " has");
      }

      if (batch.columns.put(column, unpacker.unpack(column, values)) != null) {
        throw new BatchException("column " + column.columnName() + " is there twice");
      }
    }

    batch.columns.put(Column.TS, batch.column(Column.TS_NS).dividedBy(1000));
    batch.derive(Column.CHANNEL, packed.getChannel());
    batch.derive(Column.PUBLISH_NS, packed.getPublishNs());
    batch.derive(Column.KAFKA_TOPIC, topic);
    batch.derive(Column.KAFKA_PARTITION, partition);
    batch.derive(Column.KAFKA_OFFSET, offset);
    return batch;
  }

  public EventTable table() {
    return table;
  }

  public String channel() {
    return channel;
  }

  public String topic() {
    return text(column(Column.KAFKA_TOPIC).value(0));
  }

  public int partition() {
    return (int) column(Column.KAFKA_PARTITION).value(0);
  }

  public long offset() {
    return column(Column.KAFKA_OFFSET).value(0);
  }

  public int rowCount() {
    return rowCount;
  }

  /** The latest event time that the channel had reached on any shard, if the batch says. */
  public OptionalLong heartbeatNs() {
    return heartbeatNs;
  }

  /** Any of the table's columns, the derived ones included. */
  public ColumnValues column(Column column) {
    return columns.getOrDefault(column, ColumnValues.NONE);
  }

  /** One more than the highest code. */
  public int entryCount() {
    return dictionary.size();
  }

  /** The bytes that a code stands for. */
  public ByteString entry(int code) {
    return dictionary.get(code);
  }

  /** The rows as events, which have no derived columns. Hot paths use {@link BatchRows}. */
  public List<Event> events() {
    BatchRows rows = new BatchRows(this);
    List<Event> events = new ArrayList<>(rowCount);
    for (int row = 0; row < rowCount; row++) {
      events.add(rows.fill(row, new Event(table)));
    }

    return events;
  }

  private String text(long code) {
    return entry((int) code).toStringUtf8();
  }

  private void derive(Column column, String value) {
    derive(column, dictionary.size());
    dictionary.add(ByteString.copyFromUtf8(value));
  }

  private void derive(Column column, long value) {
    columns.put(column, ColumnValues.uniform(rowCount, value));
  }

  private static EventBatch checked(EventTable table, EventBatch batch) {
    if (batch.getContractVersion() == 0 || !batch.getTable().equals(table.tableName())) {
      throw new BatchException("it is not a batch of " + table.tableName());
    }

    if (Integer.compareUnsigned(batch.getContractVersion(), CONTRACT_VERSION) > 0) {
      throw new BatchException.NewerContract(
          "it has contract version "
              + Integer.toUnsignedString(batch.getContractVersion())
              + ", and this release reads up to "
              + CONTRACT_VERSION);
    }

    if (Integer.compareUnsigned(batch.getRowCount(), MAX_ROWS) > 0) {
      throw new BatchException("it has more than " + MAX_ROWS + " rows");
    }

    if (batch.getChannel().length() > MAX_CHANNEL_LENGTH) {
      throw new BatchException("its channel has more than " + MAX_CHANNEL_LENGTH + " characters");
    }

    return batch;
  }
}
