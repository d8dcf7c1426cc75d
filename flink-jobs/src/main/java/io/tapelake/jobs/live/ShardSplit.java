package io.tapelake.jobs.live;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** One shard of both live topics, with the next offset of each. */
record ShardSplit(int shard, long marketData, long orders) implements SourceSplit {
  private static final int VERSION = 1;
  private static final int BYTES = Integer.BYTES + 2 * Long.BYTES;

  @Override
  public String splitId() {
    return Integer.toString(shard);
  }

  ShardSplit after(ShardRecord record) {
    return record.orders()
        ? new ShardSplit(shard, marketData, record.offset() + 1)
        : new ShardSplit(shard, record.offset() + 1, orders);
  }

  /** The stored form of the splits that no reader has. */
  static final class ListSerializer implements SimpleVersionedSerializer<List<ShardSplit>> {
    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(List<ShardSplit> splits) {
      ByteBuffer bytes = ByteBuffer.allocate(BYTES * splits.size());
      splits.forEach(
          split -> bytes.putInt(split.shard).putLong(split.marketData).putLong(split.orders));
      return bytes.array();
    }

    @Override
    public List<ShardSplit> deserialize(int version, byte[] serialized) throws IOException {
      if (version > VERSION) {
        throw new IOException("Cannot restore the live job's offsets: a later release wrote them.");
      }

      List<ShardSplit> splits = new ArrayList<>();
      for (ByteBuffer bytes = ByteBuffer.wrap(serialized); bytes.hasRemaining(); ) {
        splits.add(new ShardSplit(bytes.getInt(), bytes.getLong(), bytes.getLong()));
      }

      return splits;
    }
  }

  /** The stored form of a reader's split. */
  static final class Serializer implements SimpleVersionedSerializer<ShardSplit> {
    private final ListSerializer lists = new ListSerializer();

    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(ShardSplit split) {
      return lists.serialize(List.of(split));
    }

    @Override
    public ShardSplit deserialize(int version, byte[] serialized) throws IOException {
      return lists.deserialize(version, serialized).get(0);
    }
  }
}
